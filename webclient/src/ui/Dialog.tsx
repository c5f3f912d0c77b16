import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { useStrings } from "../i18n";
import { Button, IconButton } from "./Button";
import { strings } from "./strings";

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** A modal, open for as long as it is mounted. Focus starts on the child marked `data-autofocus`, if any. */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const t = useStrings(strings);
  const heading = useId();
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      aria-labelledby={heading}
      onCancel={(event) => {
        event.stopPropagation();
        onClose();
      }}
      // The second press of a double click on the button that opened the dialog lands on its backdrop.
      onMouseDown={(event) => event.target === ref.current && event.detail < 2 && onClose()}
      className="m-auto w-[min(30rem,calc(100vw-1.5rem))] animate-appear rounded-2xl border bg-surface text-sm whitespace-normal text-ink shadow-float backdrop:bg-black/45"
    >
      <div className="flex flex-col gap-4 p-5">
        <div className="flex items-start justify-between gap-3">
          <h2 id={heading} className="min-w-0 text-base font-semibold wrap-anywhere">
            {title}
          </h2>
          <IconButton icon={X} size="sm" label={t.dismiss} onClick={onClose} />
        </div>
        {children}
      </div>
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  /** The label of the button that submits. */
  action: string;
  onSubmit: (form: FormData) => void;
  danger?: boolean;
  disabled?: boolean;
}

/** A dialog that asks something: fields or a warning, then Cancel and one action. The caller closes it. */
export function FormDialog({ action, onSubmit, danger, disabled, children, ...dialog }: FormDialogProps): ReactNode {
  const t = useStrings(strings);
  return (
    <Dialog {...dialog}>
      <form
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          onSubmit(new FormData(event.currentTarget));
        }}
      >
        {children}
        <div className="flex justify-end gap-2">
          <Button onClick={dialog.onClose}>{t.cancel}</Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} disabled={disabled}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

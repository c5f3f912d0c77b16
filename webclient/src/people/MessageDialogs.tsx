import { type ReactNode, useEffect, useState } from "react";
import { create } from "zustand";
import { useRequest } from "../app/useRequest";
import { LIMITS, type Message } from "../core";
import { useStrings } from "../i18n";
import { useReview } from "../reviews/useReview";
import { useView } from "../room/useRoom";
import { useSession } from "../room/useSession";
import { Field, FormDialog, isComposing } from "../ui";
import { strings } from "./strings";

interface MessageDialog {
  kind?: "edit" | "redact";
  message?: string;
  /** What has been typed so far. */
  text?: string;
}

/** The open dialog is kept outside the screen, so that it outlives the message's row and a fresh copy of the room. */
export const useMessageDialog = create<MessageDialog>(() => ({}));

const close = (): void => useMessageDialog.setState({}, true);

/** Shows the dialog that a message's menu has asked for. */
export function MessageDialogs(): ReactNode {
  const { kind, message: id = "" } = useMessageDialog();
  const message = useView((snapshot) => snapshot.messageById.get(id));
  const gone = !message || message.redacted;
  useEffect(() => {
    if (kind && gone) close();
  }, [kind, gone]);
  if (gone) return null;
  return kind === "edit" ? <EditDialog message={message} /> : <RedactDialog message={message} />;
}

function RedactDialog({ message }: { message: Message }): ReactNode {
  const t = useStrings(strings);
  const session = useSession();
  const { busy, failure, run } = useRequest(t.noLongerAllowed);
  const redact = (): void => run(() => session.redact(message.id).then(close));
  return (
    <FormDialog title={t.redactTitle} action={t.redact} danger disabled={busy} onClose={close} onSubmit={redact}>
      <blockquote dir="auto" className="line-clamp-3 border-l-2 pl-3 wrap-anywhere">
        {message.text}
      </blockquote>
      <p className="text-muted">{t.redactWhy}</p>
      <p className="text-muted">{t.redactLimits}</p>
      <p className="rounded-lg bg-warn-soft px-3 py-2 font-medium text-warn">{t.changeSecret}</p>
      {failure}
    </FormDialog>
  );
}

function EditDialog({ message }: { message: Message }): ReactNode {
  const t = useStrings(strings);
  const review = useReview();
  const text = useMessageDialog((dialog) => dialog.text ?? "");
  const [refusal, setRefusal] = useState<string>();
  async function save(): Promise<void> {
    const unchanged = text.trim() === message.text && !message.withdrawn;
    if (unchanged || (await review({ action: "edit", message: message.id, text }, setRefusal))) close();
  }
  return (
    <FormDialog
      title={t.editTitle}
      action={t.save}
      disabled={!text.trim()}
      onClose={close}
      onSubmit={() => void save()}
    >
      <Field label={t.newText} hint={t.editHint}>
        <textarea
          dir="auto"
          rows={5}
          value={text}
          maxLength={LIMITS.message}
          onChange={({ target }) => useMessageDialog.setState({ text: target.value })}
          onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
            event.preventDefault();
            if (text.trim()) void save();
          }}
          data-autofocus
        />
      </Field>
      {refusal && (
        <p role="alert" className="text-danger">
          {refusal}
        </p>
      )}
    </FormDialog>
  );
}

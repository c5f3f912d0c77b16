import { KeyRound } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useRequest } from "../app/useRequest";
import { useStrings } from "../i18n";
import { enterKey, forgetKey, roomsByKeyAlone } from "../serverKey";
import { countUnsent } from "../sync/outbox";
import { Button, Field, fieldText, FormDialog } from "../ui";
import { strings } from "./strings";

export function EnterKeyButton(props: ComponentProps<typeof Button>): ReactNode {
  const t = useStrings(strings);
  const [entering, setEntering] = useState(false);
  return (
    <>
      <Button icon={KeyRound} {...props} onClick={() => setEntering(true)}>
        {t.enterKey}
      </Button>
      {entering && <EnterKeyDialog onClose={() => setEntering(false)} />}
    </>
  );
}

function EnterKeyDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useStrings(strings);
  const { busy, failure, run } = useRequest(t.wrongKey);
  const submit = (form: FormData): void => run(() => enterKey(fieldText(form, "key")).then(onClose));
  return (
    <FormDialog title={t.enterKey} action={t.useKey} disabled={busy} onSubmit={submit} onClose={onClose}>
      <Field label={t.key} hint={t.keyHint}>
        <input name="key" type="password" required autoComplete="off" data-autofocus />
      </Field>
      {failure}
    </FormDialog>
  );
}

export function ForgetKeyDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useStrings(strings);
  const rooms = roomsByKeyAlone();
  const unsent = rooms.reduce((sum, [id]) => sum + countUnsent(id), 0);
  function submit(): void {
    forgetKey();
    onClose();
  }
  return (
    <FormDialog title={t.forgetKey} action={t.forget} danger onSubmit={submit} onClose={onClose}>
      <p className="text-muted">{t.forgetKeyWhy(rooms.length)}</p>
      {unsent > 0 && <p className="font-medium text-danger">{t.forgetUnsent(unsent)}</p>}
    </FormDialog>
  );
}

import type { ReactNode } from "react";
import { useRequest } from "../app/useRequest";
import { useStrings } from "../i18n";
import { enterKey, forgetKey, roomsByKeyAlone } from "../serverKey";
import { countUnsent } from "../sync/outbox";
import { fieldText, FormDialog } from "../ui";
import { KeyField } from "./newRoom";
import { strings } from "./strings";

export function EnterKeyDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useStrings(strings);
  const { busy, failure, run } = useRequest(t.wrongKey);
  const submit = (form: FormData): void => run(() => enterKey(fieldText(form, "key")).then(onClose));
  return (
    <FormDialog title={t.enterKey} action={t.useKey} disabled={busy} onSubmit={submit} onClose={onClose}>
      <KeyField />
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

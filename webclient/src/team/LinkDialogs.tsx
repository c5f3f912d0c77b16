import { Link2Off, UsersRound } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { ApiError } from "../api";
import { useRequest } from "../app/useRequest";
import { useStrings } from "../i18n";
import { Banner, Button, Field, fieldText, FormDialog } from "../ui";
import { enterTeamToken, forgetTeamLink, teamTokenIn, useTeamLink } from "./link";
import { strings } from "./strings";

export function EnterTeamLinkDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useStrings(strings);
  const { busy, failure, run } = useRequest(t.wrongLink);
  async function enter(form: FormData): Promise<void> {
    const token = teamTokenIn(fieldText(form, "link"));
    if (!token) throw new ApiError(401, "that is not a team link");
    await enterTeamToken(token);
    onClose();
  }
  return (
    <FormDialog
      title={t.enter}
      action={t.useLink}
      disabled={busy}
      onSubmit={(form) => run(() => enter(form))}
      onClose={onClose}
    >
      <Field label={t.teamLink} hint={t.enterHint}>
        <input name="link" type="password" required autoComplete="off" data-autofocus />
      </Field>
      {failure}
    </FormDialog>
  );
}

export function EnterTeamLinkButton(props: ComponentProps<typeof Button>): ReactNode {
  const t = useStrings(strings);
  const [entering, setEntering] = useState(false);
  return (
    <>
      <Button icon={UsersRound} {...props} onClick={() => setEntering(true)}>
        {t.enter}
      </Button>
      {entering && <EnterTeamLinkDialog onClose={() => setEntering(false)} />}
    </>
  );
}

export function ForgetTeamLinkDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useStrings(strings);
  const name = useTeamLink((link) => link.name);
  function submit(): void {
    forgetTeamLink();
    onClose();
  }
  return (
    <FormDialog title={t.forget} action={t.forgetAction} danger onSubmit={submit} onClose={onClose}>
      <p className="wrap-anywhere text-muted">{t.forgetWhy(name)}</p>
    </FormDialog>
  );
}

/** Says that the stored team link is refused, until it is replaced or forgotten. */
export function RefusedLinkBanner(): ReactNode {
  const t = useStrings(strings);
  return (
    useTeamLink((link) => link.refused) && (
      <Banner tone="warn" icon={Link2Off} text={t.refused}>
        <Button size="sm" onClick={forgetTeamLink}>
          {t.forget}
        </Button>
      </Banner>
    )
  );
}

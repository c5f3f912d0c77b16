import { KeyRound, Plus } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { api, isRefusal, type TeamLinkRow } from "../api";
import { strings as appStrings } from "../app/strings";
import { useAnswer } from "../app/useAnswer";
import { useRequest } from "../app/useRequest";
import { LIMITS } from "../core/types";
import { Card } from "../home/Card";
import { Frame } from "../home/Frame";
import { EnterKeyButton } from "../home/ServerKey";
import { strings as homeStrings } from "../home/strings";
import { useLocale, useStrings } from "../i18n";
import { LoopbackNote } from "../room/InviteDialog";
import { useWorkingKey, withKey } from "../serverKey";
import { Badge, Button, CopyButton, Empty, Field, fieldText, FormDialog } from "../ui";
import { enterTeamToken, forgetTeamLink, teamLinkOf, useTeamToken } from "./link";
import { LogFailure } from "./LogFailure";
import { strings } from "./strings";

type NewLink = TeamLinkRow & { token: string };

/** Where the operator makes, copies and revokes team links. */
export function TeamLinksPage(): ReactNode {
  const t = useStrings(strings);
  const key = useWorkingKey();
  return (
    <Frame title={t.teamLinks}>
      <main className="mx-auto flex max-w-3xl flex-col gap-5 px-5 pt-4 pb-16">
        <div>
          <h1 className="text-xl font-bold tracking-tight md:text-3xl">{t.teamLinks}</h1>
          <p className="mt-1.5 text-muted">{t.teamLinksIntro}</p>
        </div>
        {key ? (
          <Links key={key} />
        ) : (
          <Empty icon={KeyRound} title={t.needKey}>
            <p className="mb-3">{t.needKeyWhy}</p>
            <EnterKeyButton variant="primary" />
          </Empty>
        )}
      </main>
    </Frame>
  );
}

type KnownLink = TeamLinkRow & { token?: string };

/** The link that the server prints at each start is the only one whose token it can give again, until it is revoked. */
async function readLinks(): Promise<KnownLink[]> {
  const startup = await withKey("", api.startupTeamLink).catch((error: unknown) => {
    if (!isRefusal(error, [410])) throw error;
  });
  const { links } = await withKey("", api.teamLinks);
  return (links ?? []).map((link) => (link.id === startup?.id ? startup : link));
}

function Links(): ReactNode {
  const t = useStrings(strings);
  const { unreachable } = useStrings(appStrings);
  const { value: links, error, askAgain } = useAnswer(readLinks);
  const { busy, failure, run } = useRequest(useStrings(homeStrings).wrongKey);
  // The server gives a link's token only once, so those made on this page are kept for as long as it shows.
  const [made, setMade] = useState<NewLink[]>([]);

  async function make(form: HTMLFormElement): Promise<void> {
    const link = await withKey("", (key) => api.createTeamLink(key, fieldText(new FormData(form), "name")));
    setMade((before) => [link, ...before]);
    form.reset();
    askAgain();
  }

  function revoked(id: string): void {
    setMade((before) => before.filter((link) => link.id !== id));
    askAgain();
  }

  return (
    <>
      <div className="flex flex-col gap-4 rounded-2xl border bg-surface p-5 shadow-card">
        <form
          className="grid items-end gap-3 sm:grid-cols-[1fr_auto]"
          onSubmit={(event) => {
            event.preventDefault();
            const form = event.currentTarget;
            run(() => make(form));
          }}
        >
          <Field label={t.name}>
            <input
              name="name"
              required
              pattern=".*\S.*"
              maxLength={LIMITS.name}
              placeholder={t.nameExample}
              autoComplete="off"
            />
          </Field>
          <Button type="submit" variant="primary" size="lg" icon={Plus} disabled={busy}>
            {t.make}
          </Button>
        </form>
        {failure}
        {made.map((link) => (
          <MadeLink key={link.id} link={link} />
        ))}
        {made.length > 0 && <LoopbackNote />}
      </div>
      <Card heading={t.existing}>
        {error && <LogFailure error={error} offline={unreachable} onRetry={askAgain} />}
        {links?.length === 0 && <p className="px-3 pb-3 text-muted">{t.noLinks}</p>}
        <ul>
          {links?.map((link) => (
            <LinkLine key={link.id} link={link} onRevoked={() => revoked(link.id)} />
          ))}
        </ul>
      </Card>
    </>
  );
}

function MadeLink({ link }: { link: NewLink }): ReactNode {
  const t = useStrings(strings);
  const own = useTeamToken();
  const { busy, failure, run } = useRequest(t.wrongLink);
  const address = teamLinkOf(link.token);
  return (
    <div className="flex flex-col gap-3 rounded-xl bg-accent-soft p-4 wrap-anywhere">
      <Field label={t.madeLink(link.name)} hint={t.shownOnce}>
        <input readOnly autoFocus value={address} onFocus={({ target }) => target.select()} />
      </Field>
      <div className="flex flex-wrap gap-2">
        <CopyButton text={address} variant="primary">
          {t.copy}
        </CopyButton>
        {!own && (
          <Button disabled={busy} onClick={() => run(() => enterTeamToken(link.token))}>
            {t.useHere}
          </Button>
        )}
      </div>
      {failure}
    </div>
  );
}

function LinkLine({ link, onRevoked }: { link: KnownLink; onRevoked: () => void }): ReactNode {
  const t = useStrings(strings);
  const locale = useLocale();
  const own = useTeamToken();
  const isOwn = own?.split(".")[1] === link.id;
  const token = isOwn ? own : link.token;
  const nameId = useId();
  const [revoking, setRevoking] = useState(false);
  const { busy, failure, run } = useRequest(useStrings(homeStrings).wrongKey);

  async function revoke(): Promise<void> {
    await withKey("", (key) => api.revokeTeamLink(key, link.id));
    if (isOwn) forgetTeamLink();
    setRevoking(false);
    onRevoked();
  }

  return (
    <li className="flex flex-wrap items-center gap-2 border-t px-3 py-2.5">
      <span className="min-w-0 flex-1 basis-40">
        <bdi id={nameId} className="block font-medium wrap-anywhere">
          {link.name}
        </bdi>
        <span className="text-xs text-muted">
          {t.madeOn(new Date(link.createdAt).toLocaleDateString(locale, { dateStyle: "medium" }))}
        </span>
      </span>
      {isOwn && <Badge tone="accent">{t.usedHere}</Badge>}
      {token && (
        <CopyButton text={teamLinkOf(token)} aria-describedby={nameId}>
          {t.copyLink}
        </CopyButton>
      )}
      <Button aria-label={t.revokeOf(link.name)} onClick={() => setRevoking(true)}>
        {t.revoke}
      </Button>
      {revoking && (
        <FormDialog
          title={t.revokeOf(link.name)}
          action={t.revoke}
          danger
          disabled={busy}
          onSubmit={() => run(revoke)}
          onClose={() => setRevoking(false)}
        >
          <p className="text-muted">{t.revokeWhy}</p>
          {failure}
        </FormDialog>
      )}
    </li>
  );
}

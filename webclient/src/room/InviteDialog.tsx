import { Info, RefreshCw } from "lucide-react";
import { type ReactNode, useEffect, useId, useState } from "react";
import { api, type Links, type Role } from "../api";
import { useRequest } from "../app/useRequest";
import { useStrings } from "../i18n";
import { usePreferences } from "../preferences";
import { rememberRoom } from "../rooms";
import { CopyButton, Dialog, FormDialog, IconButton } from "../ui";
import { strings } from "./strings";
import { useRoom } from "./useRoom";

const ROLES = ["edit", "view", "owner"] as const;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** An owner gets every link and can renew them. Anyone else can pass on the link that they came by. */
export function InviteDialog({ token, onClose }: { token: string; onClose: () => void }): ReactNode {
  const t = useStrings(strings);
  const { id, role } = useRoom();
  const { failure, run } = useRequest(t.revoked);
  const [tokens, setTokens] = useState<Partial<Links>>(role === "owner" ? {} : { [role]: token });
  const [renewing, setRenewing] = useState<Role>();
  // The server stores only hashes, and derives the other tokens from the owner's.
  const byKey = usePreferences((preferences) => preferences.key === token);

  useEffect(() => {
    if (role === "owner" && !byKey) run(async () => setTokens((await api.links(id, token)).tokens));
  }, [id, role, token, byKey, run]);

  function renew(which: Role): void {
    setRenewing(undefined);
    run(async () => {
      const renewed = (await api.renew(id, token, which)).tokens;
      setTokens(renewed);
      rememberRoom(id, { token: renewed.owner, ended: undefined });
    });
  }

  return (
    <Dialog title={t.inviteTitle} onClose={onClose}>
      {ROLES.filter((each) => role === "owner" || each === role).map((each) => (
        <LinkRow
          key={each}
          role={each}
          // The address that reached the server from here is right behind any proxy.
          link={tokens[each] ? `${location.origin}/r/${id}#token=${tokens[each]}` : ""}
          onRenew={role === "owner" ? () => setRenewing(each) : undefined}
        />
      ))}
      {role !== "owner" && <p className="text-muted">{t.askOwner}</p>}
      {byKey && <p className="text-muted">{t.byKey}</p>}
      {LOOPBACK.test(location.hostname) && (
        <p className="flex gap-2 rounded-lg bg-sunken px-3 py-2 text-xs text-muted">
          <Info aria-hidden size={14} className="mt-px shrink-0" />
          {t.loopback}
        </p>
      )}
      {failure}
      {renewing && (
        <FormDialog
          title={t.renewLink(t.links[renewing])}
          action={t.renew}
          danger
          onClose={() => setRenewing(undefined)}
          onSubmit={() => renew(renewing)}
        >
          <p className="text-muted">
            {t.renewWhy} {(renewing === "owner" || byKey) && t.renewAll}
          </p>
        </FormDialog>
      )}
    </Dialog>
  );
}

function LinkRow({ role, link, onRenew }: { role: Role; link: string; onRenew?: () => void }): ReactNode {
  const t = useStrings(strings);
  const id = useId();
  return (
    <div>
      <label id={`${id}-label`} htmlFor={id} className="font-medium">
        {t.links[role]}
      </label>
      <p className="mt-0.5 mb-2 text-xs text-muted">{t.linkHints[role]}</p>
      <div className="flex gap-1.5">
        <input
          id={id}
          readOnly
          value={link}
          onFocus={({ target }) => target.select()}
          className="field min-w-0 truncate"
        />
        <CopyButton
          text={link}
          size="lg"
          variant={role === "edit" ? "primary" : "secondary"}
          disabled={!link}
          aria-describedby={`${id}-label`}
        >
          {t.copy}
        </CopyButton>
        {onRenew && <IconButton icon={RefreshCw} size="lg" label={t.renewLink(t.links[role])} onClick={onRenew} />}
      </div>
    </div>
  );
}

import { Info, RefreshCw } from "lucide-react";
import { type ReactNode, useEffect, useId, useState } from "react";
import { renewLink } from "../access";
import { api, type Links, type Role } from "../api";
import { useRequest } from "../app/useRequest";
import { useStrings } from "../i18n";
import type { KnownRoom } from "../rooms";
import { Button, CopyButton, Dialog, FormDialog, IconButton } from "../ui";
import { strings } from "./strings";
import { useRoom } from "./useRoom";

const ROLES = ["edit", "view", "owner"] as const;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

interface InviteDialogProps {
  known: KnownRoom;
  /** The owner's token or the server key, for an owner. */
  token: string;
  onClose: () => void;
}

/** An owner gets every link and can renew them. Anyone else can pass on the link that they came by. */
export function InviteDialog({ known, token, onClose }: InviteDialogProps): ReactNode {
  const t = useStrings(strings);
  const { id } = useRoom();
  const { busy, failure, run } = useRequest(t.revoked);
  const [fetched, setFetched] = useState<Partial<Links>>({});
  const [renewing, setRenewing] = useState<Role>();
  // The server stores only hashes, and derives the other tokens from the owner's. The key cannot show them.
  const hasOwnerLink = known.role === "owner" && !known.byKey;

  useEffect(() => {
    if (hasOwnerLink) run(async () => setFetched((await api.links(id, token)).tokens));
  }, [id, token, hasOwnerLink, run]);

  function renew(which: Role): void {
    setRenewing(undefined);
    // If the answer is lost, the old links may be dead already.
    setFetched({});
    run(async () => setFetched(await renewLink(id, token, which)));
  }

  return (
    <Dialog title={t.inviteTitle} onClose={onClose}>
      {ROLES.filter((role) => hasOwnerLink || role === known.role).map((role) => {
        const shown = hasOwnerLink ? fetched[role] : known.token;
        return (
          <LinkRow
            key={role}
            role={role}
            // The address that reached the server from here is right behind any proxy.
            link={shown ? `${location.origin}/r/${id}#token=${shown}` : ""}
            onRenew={hasOwnerLink ? () => setRenewing(role) : undefined}
          />
        );
      })}
      {!hasOwnerLink && <p className="text-muted">{known.byKey ? t.byKey : t.askOwner}</p>}
      {known.byKey && (
        <Button icon={RefreshCw} className="self-start" disabled={busy} onClick={() => setRenewing("owner")}>
          {t.renewEvery}
        </Button>
      )}
      <LoopbackNote />
      {failure}
      {renewing && (
        <FormDialog
          title={known.byKey ? t.renewEvery : t.renewLink(t.links[renewing])}
          action={t.renew}
          danger
          onClose={() => setRenewing(undefined)}
          onSubmit={() => renew(renewing)}
        >
          <p className="text-muted">
            {t.renewWhy} {renewing === "owner" && t.renewAll}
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

/** Warns that a link with this address works only on this computer. */
export function LoopbackNote(): ReactNode {
  const t = useStrings(strings);
  return (
    LOOPBACK.test(location.hostname) && (
      <p className="flex gap-2 rounded-lg bg-sunken px-3 py-2 text-xs text-muted">
        <Info aria-hidden size={14} className="mt-px shrink-0" />
        {t.loopback}
      </p>
    )
  );
}

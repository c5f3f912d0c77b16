import { BookOpenText, Megaphone } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import { useAccess } from "../access";
import { api } from "../api";
import { useRequest } from "../app/useRequest";
import { useStrings } from "../i18n";
import { useRoom } from "../room/useRoom";
import { type KnownRoom, useRooms } from "../rooms";
import { Badge, Dialog, FormDialog } from "../ui";
import { useLogToken } from "./credentials";
import { refreshListing } from "./listing";
import { strings } from "./listingStrings";
import { useSharing } from "./useSharing";

/** What this browser knows of the open room. Its listing is asked for afresh when the caller first shows. */
function useFreshListing(): KnownRoom {
  const { id } = useRoom();
  useEffect(() => void refreshListing(id), [id]);
  return useRooms(({ rooms }) => rooms[id]) ?? {};
}

/** Shows every member that the room is listed, and leads to what that means. */
export function ListedBadge({ known }: { known: KnownRoom }): ReactNode {
  const t = useStrings(strings);
  const [open, setOpen] = useState(false);
  return (
    <>
      {known.listed && (
        <button
          type="button"
          aria-label={t.badgeWhy}
          title={t.badgeWhy}
          onClick={() => setOpen(true)}
          className="flex min-h-6 shrink-0 items-center rounded-full"
        >
          <Badge tone="accent" icon={known.announced ? Megaphone : BookOpenText}>
            <span className="max-sm:sr-only">{t.badge}</span>
          </Badge>
        </button>
      )}
      {open && <ListingDialog onClose={() => setOpen(false)} />}
    </>
  );
}

/** The roster's note on who else hears of a listed room. */
export function ListingNote(): ReactNode {
  const t = useStrings(strings);
  const { listed, announced } = useFreshListing();
  const Icon = announced ? Megaphone : BookOpenText;
  return (
    listed && (
      <div className="flex gap-2.5 rounded-lg bg-sunken p-2.5">
        <Icon aria-hidden size={18} className="mt-0.5 shrink-0 text-accent" />
        <div className="min-w-0">
          <p className="font-medium">{announced ? t.announced : t.badgeWhy}</p>
          <p className="mt-0.5 text-xs text-muted">{t.shares}</p>
          {announced && <p className="mt-1 text-xs text-muted">{t.announces}</p>}
        </div>
      </div>
    )
  );
}

/** Says whether the room is listed and what that shares. Its owner can change it. */
export function ListingDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useStrings(strings);
  const { id, role } = useRoom();
  const known = useFreshListing();
  const token = useAccess(known)?.token;
  const readsLog = !!useLogToken().token;
  const { busy, failure, run } = useRequest(t.revoked);
  const { listed, announced } = known;
  const sharing = useSharing();

  const title = listed === undefined ? t.menu : listed ? t.isListed : t.isUnlisted;
  const explanation = (
    <>
      {!listed && <p className="text-muted">{listed === undefined ? t.unknown : t.unlistedWhy}</p>}
      <div className="flex flex-col gap-2 rounded-lg bg-sunken px-3 py-2.5">
        {!listed && <p className="font-medium">{t.onceListed}</p>}
        <p>{listed ? t.shares : sharing}</p>
        {announced && <p>{t.announces}</p>}
      </div>
      {listed && readsLog && (
        <Link href={`/log?room=${id}`} className="self-start font-medium text-accent hover:underline">
          {t.openLog}
        </Link>
      )}
    </>
  );
  if (role !== "owner" || !token) {
    return (
      <Dialog title={title} onClose={onClose}>
        {explanation}
        <p className="text-muted">{t.ownerOnly}</p>
      </Dialog>
    );
  }

  async function change(ownerToken: string): Promise<void> {
    await api.setListed(id, ownerToken, !listed);
    onClose();
    await refreshListing(id);
  }
  return (
    <FormDialog
      title={title}
      action={listed ? t.doUnlist : t.doList}
      disabled={busy}
      onSubmit={() => run(() => change(token))}
      onClose={onClose}
    >
      {explanation}
      {listed && <p className="text-muted">{t.unlistWhy}</p>}
      {failure}
    </FormDialog>
  );
}

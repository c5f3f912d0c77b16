import { Eye, KeyRound, Lock, UserPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useAccess } from "../access";
import { strings as appStrings } from "../app/strings";
import { useStrings } from "../i18n";
import { Roster } from "../presence/Roster";
import { StatusLine } from "../presence/StatusLine";
import type { KnownRoom } from "../rooms";
import { ListedBadge } from "../team/RoomListing";
import { Badge, Button, IconButton, usePhone } from "../ui";
import { InviteDialog } from "./InviteDialog";
import { RoomMenu } from "./RoomMenu";
import { strings } from "./strings";
import { useRoom, useView } from "./useRoom";

export function Header({ known }: { known: KnownRoom }): ReactNode {
  const t = useStrings(strings);
  const { home, untitled } = useStrings(appStrings);
  const { role } = useRoom();
  const phone = usePhone();
  const title = useView((snapshot) => snapshot.room.title) || untitled;
  const closed = useView((snapshot) => !!snapshot.closed);
  const [inviting, setInviting] = useState(false);
  const access = useAccess(known);
  const token = known.ended ? undefined : access?.token;
  const invite = { icon: UserPlus, onClick: () => setInviting(true) };
  return (
    <header className="grid shrink-0 grid-cols-[auto_minmax(0,1fr)_auto] items-center gap-x-3 border-b bg-surface px-3 py-2 md:px-4 print:hidden">
      <Link href="/" aria-label={home} className="rounded-lg md:row-span-2">
        <img src="/icon.svg" alt="" className="size-8 md:size-9" />
      </Link>
      <div className="flex items-center gap-2 whitespace-nowrap">
        <h1 dir="auto" title={title} className="truncate text-[15px] font-semibold tracking-tight">
          {title}
        </h1>
        {closed && <Badge icon={Lock}>{t.closed}</Badge>}
        <ListedBadge known={known} />
        {known.byKey && (
          <Badge tone="warn" icon={KeyRound}>
            <span className="max-sm:sr-only">{t.keyBadge}</span>
          </Badge>
        )}
        {role === "view" && !phone && <Badge icon={Eye}>{t.viewOnly}</Badge>}
      </div>
      <div className="flex items-center md:row-span-2 md:gap-2">
        <Roster />
        {token &&
          (phone ? (
            <IconButton {...invite} label={t.invite} />
          ) : (
            <Button {...invite} variant="primary">
              {t.invite}
            </Button>
          ))}
        <RoomMenu known={known} token={token} />
      </div>
      <div className="col-span-3 max-md:pt-1 md:col-span-1">
        <StatusLine />
      </div>
      {inviting && token && <InviteDialog known={known} token={token} onClose={() => setInviting(false)} />}
    </header>
  );
}

import { ChevronRight, UsersRound } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import { setByKey } from "../access";
import { api, type ListedRoom } from "../api";
import { strings as appStrings } from "../app/strings";
import { useLocale, useStrings } from "../i18n";
import { type KnownRoom, useRooms } from "../rooms";
import { useWorkingKey, withKey } from "../serverKey";
import { countUnsent } from "../sync/outbox";
import { Badge, Button } from "../ui";
import { Card } from "./Card";
import { EnterKeyButton } from "./ServerKey";
import type { Standing } from "./standing";
import { strings } from "./strings";

const SHOWN_AT_FIRST = 20;

export type Row = KnownRoom & { id: string; standing?: Standing };

/** The rooms that this browser has been in, the latest first. */
export function latestFirst(rooms: Partial<Record<string, KnownRoom>>): Row[] {
  return Object.entries(rooms)
    .flatMap(([id, room]) => (room?.token || room?.byKey ? { id, ...room } : []))
    .sort((a, b) => (b.visitedAt ?? 0) - (a.visitedAt ?? 0));
}

export function RoomList({ rows }: { rows: Row[] }): ReactNode {
  const t = useStrings(strings);
  return <Rooms heading={t.yourRooms} hint={rows.length === 0 ? t.noRooms : undefined} rows={rows} />;
}

/** The rooms that this browser has not been in, which the server key lists and opens. */
export function ServerRooms(): ReactNode {
  const t = useStrings(strings);
  const key = useWorkingKey();
  const known = useRooms().rooms;
  const [listed, setListed] = useState<ListedRoom[]>([]);
  useEffect(() => {
    if (!key) return;
    withKey("", api.rooms).then(
      ({ rooms }) => setListed(rooms ?? []),
      () => setListed([]),
    );
  }, [key]);
  const rows = listed.filter(({ id }) => !known[id]?.token && !known[id]?.byKey);
  return (
    <>
      {key && rows.length > 0 && (
        <Rooms heading={t.serverRooms} hint={t.serverRoomsHint} rows={rows} onOpen={(id) => setByKey(id, true)} />
      )}
      {key ? (
        <Link
          href="/team"
          className="flex min-h-9 items-center gap-1.5 self-start rounded-lg px-3 font-medium text-accent hover:bg-sunken"
        >
          <UsersRound aria-hidden size={16} className="shrink-0" />
          {t.inviteTeam}
        </Link>
      ) : (
        <EnterKeyButton variant="ghost" className="self-start" />
      )}
    </>
  );
}

interface RoomsProps {
  heading: string;
  hint?: string;
  rows: Row[];
  onOpen?: (id: string) => void;
}

function Rooms({ heading, hint, rows, onOpen }: RoomsProps): ReactNode {
  const t = useStrings(strings);
  const [all, setAll] = useState(false);
  return (
    <Card heading={heading}>
      {hint && <p className="px-3 pb-3 text-muted">{hint}</p>}
      <ul>
        {(all ? rows : rows.slice(0, SHOWN_AT_FIRST)).map((room) => (
          <RoomRow key={room.id} room={room} onOpen={onOpen} />
        ))}
      </ul>
      {!all && rows.length > SHOWN_AT_FIRST && (
        <Button variant="ghost" onClick={() => setAll(true)}>
          {t.showAll(rows.length)}
        </Button>
      )}
    </Card>
  );
}

function RoomRow({ room, onOpen }: { room: Row } & Pick<RoomsProps, "onOpen">): ReactNode {
  const t = useStrings(strings);
  const { untitled } = useStrings(appStrings);
  const locale = useLocale();
  const unsent = room.visitedAt ? countUnsent(room.id) : 0;
  const visited = room.visitedAt && new Date(room.visitedAt).toLocaleDateString(locale, { dateStyle: "medium" });
  const { state, unread = 0, waiting = {} } = room.standing ?? {};
  const forMe = Object.entries(waiting).map(([kind, count]) => t.waiting[kind as keyof typeof t.waiting](count));
  return (
    <li>
      <Link
        href={`/r/${room.id}`}
        onClick={() => onOpen?.(room.id)}
        className="flex items-center gap-3 rounded-xl px-3 py-2.5 hover:bg-sunken"
      >
        <span className="min-w-0 grow">
          <bdi className="block truncate font-medium">{room.title || untitled}</bdi>
          <span className="text-xs text-muted">
            {[state && t.states[state], room.byKey ? t.byKey : room.role && t.roles[room.role], visited]
              .filter(Boolean)
              .join(" · ")}
          </span>
          {forMe.length > 0 && <span className="block text-xs font-medium text-accent">{forMe.join(" · ")}</span>}
        </span>
        {unread > 0 && <Badge tone="accent">{t.unread(unread)}</Badge>}
        {unsent > 0 && <Badge tone="warn">{t.unsent(unsent)}</Badge>}
        {room.ended && <Badge tone="danger">{t.ended[room.ended]}</Badge>}
        <ChevronRight aria-hidden size={16} className="shrink-0 text-muted" />
      </Link>
    </li>
  );
}

import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import { api, type ListedRoom } from "../api";
import { strings as appStrings } from "../app/strings";
import { useLocale, useStrings } from "../i18n";
import { usePreferences } from "../preferences";
import { type KnownRoom, useRooms } from "../rooms";
import { countUnsent } from "../sync/outbox";
import { Badge, Button } from "../ui";
import { strings } from "./strings";

const SHOWN_AT_FIRST = 20;

type Row = KnownRoom & { id: string };

/** The rooms that this browser has been in, the latest first. */
export function RoomList(): ReactNode {
  const t = useStrings(strings);
  const rows = Object.entries(useRooms().rooms)
    .flatMap(([id, room]) => (room?.token ? { id, ...room } : []))
    .sort((a, b) => (b.visitedAt ?? 0) - (a.visitedAt ?? 0));
  return <Rooms heading={t.yourRooms} rows={rows} />;
}

/** For the holder of the server key: the rooms that this browser has not been in. */
export function ServerRooms(): ReactNode {
  const t = useStrings(strings);
  const key = usePreferences((preferences) => preferences.key);
  const known = useRooms().rooms;
  const [listed, setListed] = useState<ListedRoom[]>([]);
  useEffect(() => {
    if (!key) return;
    api.rooms(key).then(
      ({ rooms }) => setListed(rooms ?? []),
      () => setListed([]),
    );
  }, [key]);
  const rows = listed.filter(({ id }) => !known[id]?.token);
  return key && rows.length > 0 && <Rooms heading={t.serverRooms} rows={rows} />;
}

function Rooms({ heading, rows }: { heading: string; rows: Row[] }): ReactNode {
  const t = useStrings(strings);
  const [all, setAll] = useState(false);
  return (
    <section className="rounded-2xl border bg-surface p-2 shadow-card">
      <h2 className="px-3 pt-3 pb-2 text-base font-semibold">{heading}</h2>
      {rows.length === 0 && <p className="px-3 pb-4 text-muted">{t.noRooms}</p>}
      <ul>
        {(all ? rows : rows.slice(0, SHOWN_AT_FIRST)).map((room) => (
          <RoomRow key={room.id} room={room} />
        ))}
      </ul>
      {!all && rows.length > SHOWN_AT_FIRST && (
        <Button variant="ghost" onClick={() => setAll(true)}>
          {t.showAll(rows.length)}
        </Button>
      )}
    </section>
  );
}

function RoomRow({ room }: { room: Row }): ReactNode {
  const t = useStrings(strings);
  const { untitled } = useStrings(appStrings);
  const locale = useLocale();
  const unsent = room.token ? countUnsent(room.id) : 0;
  const visited = room.visitedAt && new Date(room.visitedAt).toLocaleDateString(locale, { dateStyle: "medium" });
  return (
    <li>
      <Link href={`/r/${room.id}`} className="flex items-center gap-3 rounded-xl px-3 py-2.5 hover:bg-sunken">
        <span className="min-w-0 grow">
          <bdi className="block truncate font-medium">{room.title || untitled}</bdi>
          <span className="text-xs text-muted">
            {[room.role && t.roles[room.role], visited].filter(Boolean).join(" · ")}
          </span>
        </span>
        {unsent > 0 && <Badge tone="warn">{t.unsent(unsent)}</Badge>}
        {room.ended && <Badge tone="danger">{t.ended[room.ended]}</Badge>}
        <ChevronRight aria-hidden size={16} className="shrink-0 text-muted" />
      </Link>
    </li>
  );
}

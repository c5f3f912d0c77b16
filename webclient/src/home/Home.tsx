import { clsx } from "clsx";
import { type DragEvent, type ReactNode, useState } from "react";
import { useAddressQuery } from "../app/useAddressQuery";
import { useStrings } from "../i18n";
import { useRooms } from "../rooms";
import { searchable } from "../search";
import { useLogToken } from "../team/credentials";
import { SearchBox } from "../ui/SearchBox";
import { CreateRoom } from "./CreateRoom";
import { Frame } from "./Frame";
import { ImportCard } from "./import/ImportCard";
import { ImportDialog, type Source } from "./import/ImportDialog";
import { latestFirst, RoomList, ServerRooms } from "./RoomList";
import { DeviceResults, LogResults } from "./search/Results";
import { useDeviceSearch } from "./search/useDeviceSearch";
import { strings } from "./strings";
import { useStandings } from "./useStandings";

/** How many of the latest rooms, and of those that a search finds, are brought up to date while the page shows. */
const KEPT_FRESH = 20;

export function Home(): ReactNode {
  const t = useStrings(strings);
  const rooms = latestFirst(useRooms().rooms);
  const readsLog = !!useLogToken().token;
  const [source, setSource] = useState<Source>();
  const [dragging, setDragging] = useState(false);
  const { typed, search, change } = useAddressQuery();
  const query = searchable(typed.q);
  const { found, unread } = useDeviceSearch(rooms, query);
  // A room that a search finds is synced first, so that words which were redacted meanwhile do not stay on show.
  const toVisit = [...found.slice(0, KEPT_FRESH).map(({ room }) => room), ...unread, ...rooms.slice(0, KEPT_FRESH)];
  const { standings, visit } = useStandings(
    toVisit.flatMap(({ id, visitedAt, ended }) => (visitedAt && !ended ? id : [])),
  );

  function drag(event: DragEvent): void {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setDragging(event.type === "dragover");
    if (event.type === "drop" && !source) setSource(event.dataTransfer.files[0]);
  }

  const isNew = rooms.length === 0;
  const columns = "grid grid-cols-1 items-start gap-x-6 gap-y-8 md:grid-cols-2";
  return (
    <Frame onDragOver={drag} onDragLeave={drag} onDrop={drag}>
      {visit}
      <main className={clsx("mx-auto flex max-w-5xl flex-col px-5 pt-4 pb-16", isNew ? "gap-8 md:pt-12" : "gap-6")}>
        <div>
          <h1
            className={clsx(
              "font-bold tracking-tight text-balance",
              isNew ? "text-3xl md:text-5xl" : "text-xl md:text-3xl",
            )}
          >
            {t.headline}
          </h1>
          {isNew && (
            <p className="mt-4 max-w-2xl text-base leading-relaxed text-pretty text-muted md:text-lg">{t.pitch}</p>
          )}
        </div>
        {(!isNew || readsLog || query) && (
          <div role="search">
            <SearchBox label={t.search} value={typed.q ?? ""} onChange={(q) => change({ q })} />
          </div>
        )}
        {query && (
          <div className={columns}>
            <DeviceResults found={found} unread={unread.filter(({ id }) => !(id in standings)).length} />
            <LogResults query={searchable(new URLSearchParams(search).get("q"))} />
          </div>
        )}
        {/* It stays mounted during a search, so that a title which is half typed is kept. */}
        <div hidden={query !== ""} className={columns}>
          <div className={clsx("flex flex-col gap-6", !isNew && "max-md:order-last")}>
            <CreateRoom />
            <ImportCard onSource={setSource} />
          </div>
          <div className="flex flex-col gap-6">
            <RoomList rows={rooms.map((room) => ({ ...room, standing: standings[room.id] }))} />
            <ServerRooms />
          </div>
        </div>
      </main>
      {dragging && (
        <p className="pointer-events-none fixed inset-3 grid place-items-center rounded-3xl border-2 border-dashed border-accent bg-accent-soft/90 text-xl font-semibold text-accent">
          {t.drop}
        </p>
      )}
      {source && <ImportDialog source={source} onClose={() => setSource(undefined)} />}
    </Frame>
  );
}

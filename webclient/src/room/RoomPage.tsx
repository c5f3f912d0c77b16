import { type ReactNode, useEffect, useState, useSyncExternalStore } from "react";
import { navigate } from "wouter/use-browser-location";
import { useAccess } from "../access";
import { createDraft, DraftContext } from "../chat/draft";
import { useTabTitle } from "../inbox/Attention";
import { usePreferences } from "../preferences";
import { rememberRoom, useRooms } from "../rooms";
import { askToPersist } from "../sync/storage";
import { Join } from "./Join";
import { Opening } from "./Opening";
import { StrandedQueue } from "./RoomBanners";
import { RoomScreen } from "./RoomScreen";
import { ShutOutPage } from "./ShutOut";
import { useLatest } from "./useLatest";
import { useOpenRoom } from "./useSession";

const never = () => (): void => undefined;

/** Leads into a room: it has the link checked, asks for the person's name, and shows the latest messages until the room has loaded. */
export function RoomPage({ id }: { id: string }): ReactNode {
  const known = useRooms(({ rooms }) => rooms[id]);
  const name = usePreferences((preferences) => preferences.name);
  const [draft] = useState(() => createDraft(id));
  const access = useAccess(known);
  const { latest, shown, dropLatest } = useLatest(id, access?.token ?? known?.offered);
  // The room loads while the person is still typing their name.
  const open = useOpenRoom(id, draft, shown);
  const session = open?.session;
  const view = session?.view;
  const ready = useSyncExternalStore(session?.ready.subscribe ?? never, () => !!session?.ready.getState());
  const error = useSyncExternalStore(view?.subscribe ?? never, () => view?.getSnapshot().error);
  if (ready && latest) dropLatest();
  const joined = !!access && !!known?.visitedAt && name !== "";

  useEffect(() => {
    if (!joined) return;
    session?.introduce(name);
    rememberRoom(id, { visitedAt: Date.now() });
    askToPersist();
  }, [id, joined, name, session]);
  useTabTitle(known?.title);
  // Leaving in one tab leaves in all.
  useEffect(() => useRooms.subscribe((now, before) => before.rooms[id] && !now.rooms[id] && navigate("/")), [id]);

  if (error) throw new Error(error);
  if (open && joined && (ready || (latest && !known.ended))) {
    return (
      <DraftContext value={draft}>
        <RoomScreen id={id} open={open} known={known} latest={ready ? undefined : latest} />
      </DraftContext>
    );
  }
  const shutOut = known?.offered ? known.ended === "missing" : known?.ended || !access;
  if (shutOut)
    return (
      <>
        {session && <StrandedQueue queue={session.queue} />}
        <ShutOutPage id={id} known={known} />
      </>
    );
  if (access && !joined) return <Join id={id} title={known?.title} role={known?.byKey ? "key" : access.role} />;
  return (
    <main className="min-h-0 grow">
      <Opening as="h1" session={session} />
    </main>
  );
}

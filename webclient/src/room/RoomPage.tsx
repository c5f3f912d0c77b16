import { Hourglass, LoaderCircle } from "lucide-react";
import { type ReactNode, useEffect, useState, useSyncExternalStore } from "react";
import { navigate } from "wouter/use-browser-location";
import { useAccess } from "../access";
import { Explanation } from "../app/Explanation";
import { createDraft, DraftContext } from "../chat/draft";
import { useStrings } from "../i18n";
import { useTabTitle } from "../inbox";
import { usePreferences } from "../preferences";
import { rememberRoom, useRooms } from "../rooms";
import { askToPersist } from "../sync/storage";
import { Join } from "./Join";
import { RoomScreen } from "./RoomScreen";
import { ShutOutPage } from "./ShutOut";
import { strings } from "./strings";
import { useOpenRoom } from "./useSession";

const SLOW_AFTER_MS = 4000;

const never = () => (): void => undefined;

/** Leads into a room: it has the link checked, asks for the person's name, waits for a copy and shows the room. */
export function RoomPage({ id }: { id: string }): ReactNode {
  const known = useRooms(({ rooms }) => rooms[id]);
  const name = usePreferences((preferences) => preferences.name);
  const [draft] = useState(() => createDraft(id));
  // The room loads while the person is still typing their name.
  const open = useOpenRoom(id, draft);
  const session = open?.session;
  const view = session?.view;
  const ready = useSyncExternalStore(session?.ready.subscribe ?? never, () => !!session?.ready.getState());
  const error = useSyncExternalStore(view?.subscribe ?? never, () => view?.getSnapshot().error);
  const access = useAccess(known);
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
  if (open && ready && joined) {
    return (
      <DraftContext value={draft}>
        <RoomScreen id={id} open={open} known={known} />
      </DraftContext>
    );
  }
  const shutOut = known?.offered ? known.ended === "missing" : known?.ended || !access;
  if (shutOut) return <ShutOutPage id={id} known={known} />;
  if (access && !joined) return <Join id={id} title={known?.title} role={known?.byKey ? "key" : access.role} />;
  return <Opening />;
}

function Opening(): ReactNode {
  const t = useStrings(strings);
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), SLOW_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  if (slow) return <Explanation icon={Hourglass} title={t.slow} text={t.slowWhy} />;
  return (
    <main className="flex grow items-center justify-center gap-2.5 text-muted">
      <LoaderCircle aria-hidden size={18} className="animate-spin" />
      <h1>{t.opening}</h1>
    </main>
  );
}

import { Hourglass, Link2Off, LoaderCircle, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useState, useSyncExternalStore } from "react";
import { navigate } from "wouter/use-browser-location";
import { Explanation } from "../app/Explanation";
import { createDraft, DraftContext } from "../chat/draft";
import { useStrings } from "../i18n";
import { usePreferences } from "../preferences";
import { rememberRoom, useRooms } from "../rooms";
import { Join } from "./Join";
import { RoomScreen } from "./RoomScreen";
import { strings } from "./strings";
import { useOpenRoom } from "./useSession";

const SLOW_AFTER_MS = 4000;

const never = () => (): void => undefined;

/** The way into a room: the link's verdict, the person's name, the wait for a copy, then the room. */
export function RoomPage({ id }: { id: string }): ReactNode {
  const t = useStrings(strings);
  const known = useRooms(({ rooms }) => rooms[id]);
  const name = usePreferences((preferences) => preferences.name);
  // The room loads while the person is still typing their name.
  const open = useOpenRoom(id);
  const [draft] = useState(() => createDraft(id));
  const session = open?.session;
  const view = session?.view;
  const ready = useSyncExternalStore(session?.ready.subscribe ?? never, () => !!session?.ready.getState());
  const error = useSyncExternalStore(view?.subscribe ?? never, () => view?.getSnapshot().error);
  const joined = !!known?.visitedAt && name !== "";
  const ended = known?.offered ? undefined : known?.ended;

  useEffect(() => {
    if (!joined) return;
    session?.introduce(name);
    rememberRoom(id, { visitedAt: Date.now() });
  }, [id, joined, name, session]);
  useEffect(() => void (document.title = known?.title ? `${known.title} · Synapse` : "Synapse"), [known?.title]);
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
  if (ended === "revoked") return <Explanation icon={Link2Off} title={t.revoked} text={t.revokedWhy} />;
  if (ended === "deleted") return <Explanation icon={Trash2} title={t.deleted} text={t.deletedWhy} />;
  if (known?.role && !joined) return <Join id={id} title={known.title} role={known.role} />;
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

import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { loadBookmark } from "../chat/bookmark";
import { useOpenRoom } from "../room/useSession";
import { hasDocument } from "../sync/storage";
import { saveOutcomes } from "./search/outcomes";
import { type Standing, standingOf } from "./standing";

const LOOK_EVERY_MS = 100;
/** A room that the server is slow to bring up to date is judged by this device's copy. */
const LONGEST_WAIT_MS = 10_000;
const VISIT_AGAIN_MS = 120_000;

/**
 * Finds out where some rooms stand. The server's list knows nothing of their contents, so each is opened in turn,
 * synced and closed again, unseen by the people in it. The caller draws `visit`, which shows nothing.
 * Every room that has been visited is a key of `standings`, even if it could not be read.
 */
export function useStandings(rooms: string[]): { standings: Partial<Record<string, Standing>>; visit: ReactNode } {
  const [standings, setStandings] = useState<Partial<Record<string, Standing>>>({});
  const [visited, setVisited] = useState<string[]>([]);
  // A visit runs to its end, although each letter of a search may ask for other rooms.
  const [next, setNext] = useState<string>();
  const due = rooms.find((room) => !visited.includes(room));
  if (!next && due) setNext(due);
  useEffect(() => {
    if (next) return;
    const again = (): void => void (document.hidden || setVisited([]));
    const timer = setInterval(again, VISIT_AGAIN_MS);
    addEventListener("online", again);
    return () => {
      clearInterval(timer);
      removeEventListener("online", again);
    };
  }, [next]);

  function done(room: string, standing?: Standing): void {
    setVisited((before) => [...before, room]);
    setStandings((before) => ({ ...before, [room]: standing ?? before[room] }));
    setNext(undefined);
  }
  const visit = next && (
    <ErrorBoundary key={next} fallback={null} onError={() => done(next)}>
      <Visit id={next} onDone={(standing) => done(next, standing)} />
    </ErrorBoundary>
  );
  return { standings, visit };
}

function Visit({ id, onDone }: { id: string; onDone: (standing?: Standing) => void }): null {
  const session = useOpenRoom(id)?.session;
  const [started] = useState(Date.now);
  const look = useEffectEvent(async () => {
    const ready = !!session?.ready.getState();
    const offline = session?.connection.getState().state === "offline";
    if (offline && !ready && !(await hasDocument(id))) return onDone();
    const synced = offline || (session?.document.caughtUp && session.document.unsaved().size === 0);
    if (!(ready && synced) && Date.now() - started < LONGEST_WAIT_MS) return;
    if (!session || !ready) return onDone();
    // The view answers in order, so after this it holds all that the document does.
    await session.view.add([]);
    saveOutcomes(id, session.view.getSnapshot());
    onDone(standingOf(session.view.getSnapshot(), session.me, loadBookmark(id)));
  });
  useEffect(() => {
    let looking = false;
    const timer = setInterval(() => {
      if (looking) return;
      looking = true;
      void look().finally(() => (looking = false));
    }, LOOK_EVERY_MS);
    return () => clearInterval(timer);
  }, []);
  return null;
}

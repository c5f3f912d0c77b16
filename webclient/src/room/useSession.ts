import { createContext, use, useEffect, useEffectEvent, useRef, useState } from "react";
import { useErrorBoundary } from "react-error-boundary";
import { createRoomView } from "../core";
import { usePreferences } from "../preferences";
import { useRooms, verifyRoom } from "../rooms";
import { loadAutomerge } from "../sync/automerge";
import { feedHeadStart } from "../sync/headStart";
import { type Recovery, Session } from "../sync/session";

const VERIFY_AGAIN_MS = 2000;
const LONGEST_RECOVERY_WAIT_MS = 30_000;

export interface OpenRoom {
  session: Session;
  /** The refusal that ended the session before. */
  recovery?: Recovery;
  /** Starts a new session. A view cannot forget an entry, so discarding one takes this. */
  reopen: () => void;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("useSession needs a SessionContext");
  return session;
}

/** Keeps a session open on a room, with the best token that this browser has for it. */
export function useOpenRoom(id: string): OpenRoom | undefined {
  const { token, offered, role, ended } = useRooms(({ rooms }) => rooms[id]) ?? {};
  const me = usePreferences((preferences) => preferences.member);
  const { showBoundary } = useErrorBoundary();
  const [attempt, setAttempt] = useState<{ recovery?: Recovery }>({});
  const [open, setOpen] = useState<OpenRoom>();
  const verify = useEffectEvent(useVerify(id));

  useEffect(() => verify(), [offered]);

  useEffect(() => {
    const view = createRoomView();
    const { recovery } = attempt;
    let session: Session | undefined;
    let again: ReturnType<typeof setTimeout> | undefined;
    let wanted = true;
    const onRefused = (next: Recovery): void => {
      const wait = Math.min((next.count - 1) ** 2 * 250, LONGEST_RECOVERY_WAIT_MS);
      if (wanted) again = setTimeout(() => setAttempt({ recovery: next }), wait);
    };
    Promise.all([feedHeadStart(id, view), loadAutomerge()])
      .then(([headStart]) => {
        if (!wanted) return;
        session = new Session({ id, me, view, headStart, recovery, onRefused, onDoubt: () => verify() });
        setOpen({ session, recovery, reopen: () => setAttempt({}) });
      })
      .catch(showBoundary);
    return () => {
      wanted = false;
      clearTimeout(again);
      (session ?? view).close();
    };
  }, [id, me, attempt, showBoundary]);

  // A link's token is tried on the socket while it is being judged, which saves a round trip.
  const dialled = ended ? undefined : (token ?? offered);
  const canWrite = !ended && (role === "owner" || role === "edit");
  useEffect(() => open?.session.authorize(dialled, canWrite), [open, dialled, canWrite]);

  return open;
}

/** Has the room's tokens judged: one request at a time, and again until a link's token has its verdict. */
function useVerify(id: string): () => void {
  const state = useRef({ busy: false, again: false, mounted: true });
  useEffect(() => {
    const current = state.current;
    return () => void (current.mounted = false);
  }, []);
  function verify(): void {
    const current = state.current;
    current.again = current.busy;
    if (current.busy || !current.mounted) return;
    current.busy = true;
    const done = (): void => {
      current.busy = false;
      if (current.again) verify();
    };
    verifyRoom(id).then(done, () => {
      const room = useRooms.getState().rooms[id];
      current.again ||= !room?.token || !!room.offered;
      setTimeout(done, VERIFY_AGAIN_MS);
    });
  }
  return verify;
}

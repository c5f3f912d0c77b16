import { createContext, use, useEffect, useEffectEvent, useRef, useState } from "react";
import { useErrorBoundary } from "react-error-boundary";
import type { StoreApi } from "zustand";
import { checkAccess, useAccess } from "../access";
import { createDraft, type Draft } from "../chat/draft";
import { createRoomView } from "../core";
import { usePerson } from "../people/identity";
import { dropTraces } from "../people/traces";
import { type KnownRoom, useRooms } from "../rooms";
import { type Recovery, Session } from "../sync/session";

const CHECK_AGAIN_MS = 2000;
const LONGEST_RECOVERY_WAIT_MS = 30_000;

export interface OpenRoom {
  session: Session;
  /** The refusal that ended the previous session. */
  recovery?: Recovery;
  /** Starts a new session. A view cannot forget an entry, so this is how one is discarded. */
  reopen: () => void;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("useSession needs a SessionContext");
  return session;
}

const AT_ONCE = Promise.resolve();

/** Keeps a session open on a room, with the best token that this browser has for it. It loads once `when` resolves. */
export function useOpenRoom(
  id: string,
  draft?: StoreApi<Draft>,
  when: Promise<unknown> = AT_ONCE,
): OpenRoom | undefined {
  const known = useRooms(({ rooms }) => rooms[id]);
  const { offered, ended, byKey } = known ?? {};
  const access = useAccess(known);
  const me = usePerson((person) => person.member);
  const { showBoundary } = useErrorBoundary();
  const [attempt, setAttempt] = useState<{ recovery?: Recovery }>({});
  const [open, setOpen] = useState<OpenRoom>();
  const recheckAccess = useEffectEvent(useAccessCheck(id));

  useEffect(() => recheckAccess(), [offered, byKey, access?.token]);

  useEffect(() => {
    const view = createRoomView(when);
    const { recovery } = attempt;
    let again: ReturnType<typeof setTimeout> | undefined;
    let wanted = true;
    const onRefused = (next: Recovery): void => {
      const wait = Math.min((next.count - 1) ** 2 * 250, LONGEST_RECOVERY_WAIT_MS);
      if (wanted) again = setTimeout(() => setAttempt({ recovery: next }), wait);
    };
    const session = new Session({
      id,
      person: usePerson.getState(),
      view,
      when,
      recovery,
      onRefused,
      onFailed: showBoundary,
      unsentTitle: useRooms.getState().rooms[id]?.unlistedTitle,
      recheckAccess: () => recheckAccess(),
      onRedacted: (before) => dropTraces(id, draft ?? createDraft(id), before, view.getSnapshot()),
    });
    setOpen({ session, recovery, reopen: () => setAttempt({}) });
    return () => {
      wanted = false;
      clearTimeout(again);
      setOpen(undefined);
      session.close();
    };
  }, [id, me, draft, when, attempt, showBoundary]);

  // A link's token is tried on the socket while it is being checked, which saves a round trip.
  const token = ended ? undefined : (access?.token ?? offered);
  const canWrite = !ended && !!access && access.role !== "view";
  useEffect(() => open?.session.authorize(token, canWrite), [open, token, canWrite]);

  return open;
}

/**
 * Gives a function that has the server check the room's tokens, one check at a time. A check is repeated for as long
 * as no socket would prompt the next one: while a token awaits its first answer, or the server lacks the room.
 */
function useAccessCheck(id: string): () => void {
  const state = useRef({ busy: false, again: false, mounted: true });
  useEffect(() => {
    const current = state.current;
    return () => void (current.mounted = false);
  }, []);
  function check(): void {
    const current = state.current;
    current.again = current.busy;
    if (current.busy || !current.mounted) return;
    current.busy = true;
    const done = (): void => {
      current.busy = false;
      if (current.again) check();
    };
    const known = (): KnownRoom => useRooms.getState().rooms[id] ?? {};
    const pause = (repeat: boolean): void => {
      current.again ||= repeat;
      setTimeout(done, CHECK_AGAIN_MS);
    };
    checkAccess(id).then(
      () => (known().ended === "missing" ? pause(true) : done()),
      () => pause(!!known().offered || !!known().renewal || known().ended === "missing"),
    );
  }
  return check;
}

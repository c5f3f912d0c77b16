// What the server says of other rooms, by the reader's own rights. None of it is stored, in the room or in the browser,
// so a name is gone once its room is unlisted or its words are redacted.
import { useEffect, useEffectEvent, useState } from "react";
import { useStore } from "zustand";
import type { GraphNode } from "../core";
import { useRoom } from "../room/useRoom";
import { useSession } from "../room/useSession";
import {
  type Decision,
  type DecisionRecord,
  linksInto,
  logTokenIn,
  readDecision,
  type Reference,
  similarDecisions,
  useTeamToken,
} from "../team/client";

/** The log reads a change within this time, so a second answer shows what the reader has just done. */
export const LOG_DELAY_MS = 2500;
const ASK_AGAIN_MS = 30_000;
/** Parts of the screen that ask the same thing within this time share one request. */
const SHARED_MS = 1000;

const recent = new Map<string, Promise<unknown>>();

function shared<T>(question: string, ask: () => Promise<T>): Promise<T> {
  if (!recent.has(question)) {
    recent.set(question, ask());
    setTimeout(() => recent.delete(question), SHARED_MS);
  }
  return recent.get(question) as Promise<T>;
}

/** The token that reads the log from this room, if this browser has one. */
export function useLogTokenHere(): string | undefined {
  useTeamToken();
  return logTokenIn(useRoom().id);
}

interface Asking {
  /** When to ask, as the wait before each request. The last wait repeats, and null ends the asking. */
  waits: (number | null)[];
  /** The asking starts afresh when this changes. */
  after?: unknown;
}

/** The latest answer to a question, which is unset until the first comes. Offline, the last answer stays. */
export function useAsked<T>(
  question: string,
  ask: () => Promise<T>,
  { waits, after }: Asking,
): { value: T } | undefined {
  const online = useStore(useSession().connection, ({ state }) => state === "online");
  const key = `${useRoom().id} ${useLogTokenHere()} ${question}`;
  const [answer, setAnswer] = useState<{ key: string; value: T }>();
  const request = useEffectEvent(() => shared(key, ask));
  const waitBefore = useEffectEvent((round: number) => waits[Math.min(round, waits.length - 1)]);
  useEffect(() => {
    let wanted = online;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function askNow(round: number): Promise<void> {
      try {
        const value = round > 0 && document.hidden ? undefined : { value: await request() };
        if (wanted && value) setAnswer({ key, ...value });
      } catch {
        // The screen does without a name, and the next round or the next connection asks again.
      }
      schedule(round + 1);
    }
    function schedule(round: number): void {
      const wait = waitBefore(round);
      if (wanted && typeof wait === "number") timer = setTimeout(() => void askNow(round), wait);
    }
    schedule(0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key, online, after]);
  return answer?.key === key ? answer : undefined;
}

/** A decision in another room, if the reader may see it. It is read again when `after` changes. */
export function useDecision(room: string, id: string, after?: unknown): DecisionRecord | undefined {
  const token = useLogTokenHere();
  const waits = [0, LOG_DELAY_MS, ASK_AGAIN_MS];
  return useAsked(`decision ${room} ${id}`, () => readDecision(room, id, token), { waits, after })?.value;
}

/** What other rooms say of this room's decisions. One request covers them all. */
export function useLinksInto(): Reference[] {
  const { id } = useRoom();
  return useAsked("links", () => linksInto(id), { waits: [0, ASK_AGAIN_MS] })?.value ?? [];
}

/** Whether a link from another room is about a decision, and says more than the decision's own status does. */
export function bearsOn(link: Reference, { id, merged, supersededElsewhere: successor }: GraphNode): boolean {
  const isSuccessor = successor?.room === link.room && successor.id === link.id;
  return (link.item === id || !!merged?.includes(link.item)) && !isSuccessor;
}

/** The earlier decisions that resemble a question. It first asks after a wait in which the wording may still change. */
export function useSimilar(question: string, wait: number): Decision[] {
  const { id } = useRoom();
  return (
    useAsked(`like ${question}`, () => similarDecisions(question, id), { waits: [wait, ASK_AGAIN_MS] })?.value ?? []
  );
}

// The home page searches a short copy of each room's decisions and open actions, since opening every room would take
// minutes. The copy is stored under the room's key, so whatever erases the room's document erases it too: a redaction,
// and leaving the room.
import { useEffect } from "react";
import { create } from "zustand";
import type { RoomView, Snapshot } from "../../core";
import { useRooms } from "../../rooms";
import { DocumentStorage } from "../../sync/storage";
import type { DecisionStatus } from "../../team/client";

/** An open room's copy is written at most this often, because making it takes a pass over the whole graph. */
const SAVE_EVERY_MS = 3000;

/** A decision, or an action that is still open. */
export interface Outcome {
  id: string;
  kind: DecisionStatus | "action";
  text: string;
  /** What else it is found by: a decision's question, context and options, or an action's owner. */
  details: string[];
}

/** The copies that the home page has loaded, by room. Null stands for a room that has none. */
export const useOutcomes = create<Partial<Record<string, Outcome[] | null>>>(() => ({}));

const storage = new DocumentStorage();
const keyOf = (room: string): string[] => [room, "outcomes"];

/** The decisions, the newest first, and then the open actions. */
export function outcomesOf({ nodes, edges, notes }: Pick<Snapshot, "nodes" | "edges" | "notes">): Outcome[] {
  const counts = (item?: { status: string; aside?: boolean }): boolean =>
    !!item && item.status !== "rejected" && !item.aside;
  const [questionsOf, optionsOf] = [new Map<string, string[]>(), new Map<string, string[]>()];
  const add = (map: Map<string, string[]>, key: string, id: string): unknown =>
    map.get(key)?.push(id) ?? map.set(key, [id]);
  for (const edge of edges.values()) {
    if (edge.type === "RESOLVES" && counts(edge)) add(questionsOf, edge.from, edge.to);
    if (edge.type === "ANSWERS" && counts(edge)) add(optionsOf, edge.to, edge.from);
  }
  const decisions = [...nodes.values()]
    .filter((node) => node.type === "Decision" && counts(node))
    .sort((a, b) => b.clock - a.clock)
    .map(({ id, name, status, descriptions = [] }): Outcome => {
      const around = (questionsOf.get(id) ?? []).flatMap((question) => [question, ...(optionsOf.get(question) ?? [])]);
      const names = around
        .filter((other) => other !== id && counts(nodes.get(other)))
        .map((other) => nodes.get(other)!.name);
      const kind = status === "accepted" || status === "superseded" ? status : "proposed";
      return { id, kind, text: name, details: [...descriptions.map(({ text }) => text), ...names] };
    });
  const actions = notes.actions
    .filter((task) => !task.done && counts(task))
    .map(({ id, text, owner }): Outcome => ({ id, kind: "action", text, details: owner ? [owner] : [] }));
  return [...decisions, ...actions];
}

/** Stores a room's copy, or removes it if the room has been deleted or left. */
export function saveOutcomes(room: string, snapshot: Snapshot): void {
  const known = useRooms.getState().rooms[room];
  const gone = !known || known.ended === "deleted";
  if (!gone && !snapshot.ready) return;
  const outcomes = gone ? null : outcomesOf(snapshot);
  useOutcomes.setState({ [room]: outcomes });
  if (outcomes) void storage.save(keyOf(room), new TextEncoder().encode(JSON.stringify(outcomes)));
  else void storage.remove(keyOf(room));
}

/** Reads the stored copies afresh, since another tab may have changed or erased them. */
export async function loadOutcomes(rooms: string[]): Promise<void> {
  const before = useOutcomes.getState();
  const stored = await Promise.all(rooms.map((room) => storage.load(keyOf(room))));
  const loaded = rooms.map((room, at) => {
    const present = useOutcomes.getState()[room];
    const data = stored[at];
    if (present !== before[room]) return [room, present] as const;
    return [room, data ? (JSON.parse(new TextDecoder().decode(data)) as Outcome[]) : null] as const;
  });
  useOutcomes.setState(Object.fromEntries(loaded), true);
}

/** Keeps the copy of an open room in step with its view. */
export function useKeepOutcomes(room: string, view: RoomView): void {
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const save = (): void => {
      clearTimeout(timer);
      timer = undefined;
      saveOutcomes(room, view.getSnapshot());
    };
    const saveSoon = (): void => void (timer ??= setTimeout(save, SAVE_EVERY_MS));
    const saveIfDue = (): void => timer && save();
    saveSoon();
    const unsubscribe = view.subscribe(saveSoon);
    document.addEventListener("visibilitychange", saveIfDue);
    return () => {
      unsubscribe();
      document.removeEventListener("visibilitychange", saveIfDue);
      save();
    };
  }, [room, view]);
}

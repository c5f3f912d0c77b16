import { transfer } from "comlink";
import type { Draft, Engine } from "./engine";
import type { Patch } from "./graphcore.gen";
import { pack } from "./pack";
import { applyPatch, EMPTY } from "./patch";
import { Refused, type ComposedEntry, type Entry, type PackedEntries, type RoomView, type Snapshot } from "./types";

export type RemoteEngine = {
  [Name in keyof Engine]: (request: Parameters<Engine[Name]>[0]) => Promise<ReturnType<Engine[Name]>>;
};

/** Keeps the main thread's copy of an engine's view. `broken` rejects if the engine will never answer. */
export function createStore(engine: RemoteEngine, broken: Promise<never>, close: () => void): RoomView {
  const decoder = new TextDecoder();
  const listeners = new Set<() => void>();
  let snapshot = EMPTY;
  let announced = snapshot;
  let folding = 0;
  let skipped = false;

  // A message and its reading often come together. Listeners skip a snapshot if the next is on its way, but never two.
  const publish = (next: Snapshot): void => {
    snapshot = next;
    skipped = folding > 0 && !skipped && next.error === undefined;
    if (skipped || next === announced) return;
    announced = next;
    for (const listener of listeners) listener();
  };
  const fail = (cause: unknown): void => {
    publish({ ...snapshot, error: cause instanceof Error ? cause.message : String(cause) });
  };
  broken.catch(fail);

  // Racing each call against `broken` would keep every answer alive for as long as the room is open.
  const waiting = new Set<(cause: unknown) => void>();
  broken.catch((cause: unknown) => waiting.forEach((reject) => reject(cause)));
  const answer = <Reply>(call: Promise<Reply>): Promise<Reply> =>
    new Promise((resolve, reject) => {
      if (snapshot.error !== undefined) reject(new Error(snapshot.error));
      waiting.add(reject);
      void call.then(resolve, reject).finally(() => waiting.delete(reject));
    });

  const compose = async (draft: Omit<Draft, "now">, now = Date.now()): Promise<ComposedEntry> => {
    const composed = await answer(engine.compose({ ...draft, now }));
    if ("code" in composed) throw new Refused(composed.code, composed.message);
    return composed;
  };

  const fold = async (method: "add" | "replace", entries: readonly Entry[] | PackedEntries): Promise<void> => {
    const packed = entries instanceof Uint8Array ? entries : pack(entries);
    folding++;
    const patch = await answer(engine[method](transfer(packed, [packed.buffer]))).catch((cause: unknown) => {
      fail(cause);
      throw cause;
    });
    folding--;
    publish(applyPatch(method === "add" ? snapshot : EMPTY, JSON.parse(decoder.decode(patch)) as Patch));
  };

  return {
    add: (entries) => fold("add", entries),
    replace: (entries) => fold("replace", entries),
    redact: async (entries, messages) => {
      const stubs = messages.length > 0 ? await answer(engine.redact({ entries, messages })) : [];
      const kept = [...entries];
      for (const { at, text } of stubs) kept[at] = { section: entries[at]!.section, text };
      return kept;
    },
    subscribe: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    getSnapshot: () => snapshot,
    composeMessage: (author, text, replyTo, sentAt) => compose({ author, message: { text, replyTo } }, sentAt),
    composeReview: (author, review) => compose({ author, review }),
    export: (format, options) => answer(engine.export({ ...options, format })),
    signIn: (identity) => answer(engine.signIn(identity)),
    composeName: (author, name) => compose({ author, name }),
    command: (text) => answer(engine.command(text)),
    signRedaction: (message) => answer(engine.signRedaction(message)),
    objections: () => answer(engine.objections(null)),
    diagram: () => answer(engine.diagram(null)),
    latest: () => answer(engine.latest(null)),
    about: (concept) => answer(engine.about(concept)),
    writtenBy: (author, entries) => answer(engine.writtenBy({ author, entries })),
    close,
  };
}

import "./generated/wasm_exec.js";
import type { Diagram, Entry, Refusal, StandingObjection } from "./graphcore.gen";
import type {
  ComposedEntry,
  ExportedFile,
  ExportOptions,
  Identity,
  PackedEntries,
  RecordFormat,
  ReviewAction,
} from "./types";

export interface Draft {
  author: string;
  now: number;
  name?: string;
  message?: { text: string; replyTo?: string };
  review?: ReviewAction;
}

interface Stub {
  at: number;
  text: string;
}

/** graphcore, running. Its other side is graphcore/wasm/main.go. A failure throws an Error. */
export interface Engine {
  /** Returns a Patch as JSON, in bytes so that it can leave the worker without a copy. */
  add: (entries: PackedEntries) => Uint8Array<ArrayBuffer>;
  replace: Engine["add"];
  /** Returns the stub of each entry that holds the messages' words, and that entry's place. */
  redact: (query: { entries: readonly Entry[]; messages: readonly string[] }) => Stub[];
  /** A refusal is returned and not thrown, since an error loses its fields on the way out of a worker. */
  compose: (draft: Draft) => ComposedEntry | Refusal;
  export: (order: ExportOptions & { format: RecordFormat }) => ExportedFile;
  signIn: (identity: Identity) => string;
  command: (text: string) => ReviewAction | undefined;
  signRedaction: (message: string) => string;
  diagram: (request: null) => Diagram;
  objections: (request: null) => StandingObjection[];
  /** Returns a Latest as JSON. */
  latest: (request: null) => Uint8Array<ArrayBuffer>;
  about: (concept: string) => readonly string[];
  writtenBy: (query: { author: string; entries: readonly Entry[] }) => ComposedEntry[];
}

type Call<Reply> = (request: Uint8Array) => Reply | { error: string } | undefined;

interface GoScope {
  Go: new () => { importObject: WebAssembly.Imports; run: (instance: WebAssembly.Instance) => Promise<void> };
  graphcore: {
    add: Call<{ patch: Uint8Array<ArrayBuffer> }>;
    replace: Call<{ patch: Uint8Array<ArrayBuffer> }>;
    redact: Call<{ stubs: Stub[] }>;
    compose: Call<ComposedEntry | Refusal>;
    export: Call<ExportedFile>;
    signIn: Call<{ member: string }>;
    command: Call<{ review?: string }>;
    signRedaction: Call<{ signature: string }>;
    diagram: Call<Diagram>;
    objections: Call<{ list: string }>;
    latest: Call<{ json: Uint8Array<ArrayBuffer> }>;
    about: Call<{ nodes: string[] }>;
    writtenBy: Call<{ entries: ComposedEntry[] }>;
  };
}

/** 96 MiB: enough to open a room of 10,000 messages. */
const RESERVED_PAGES = 1536;

const encoder = new TextEncoder();
const json = (value: unknown): Uint8Array => encoder.encode(JSON.stringify(value));

/** Starts an engine with an empty view. */
export async function startEngine(wasm: Response | Promise<Response>): Promise<Engine> {
  const scope = globalThis as unknown as GoScope;
  const go = new scope.Go();
  const { instance } = await WebAssembly.instantiateStreaming(wasm, go.importObject);
  // Go grows its memory a little at a time, and each step makes the browser collect garbage. Unused pages cost nothing.
  (instance.exports.mem as WebAssembly.Memory).grow(RESERVED_PAGES);
  // Go's main sets the global before `run` returns, and then waits for ever.
  void go.run(instance);
  const core = scope.graphcore;
  return {
    add: (entries) => accepted(core.add(entries)).patch,
    replace: (entries) => accepted(core.replace(entries)).patch,
    redact: (query) => accepted(core.redact(json(query))).stubs,
    compose: (draft) => accepted(core.compose(json(draft))),
    export: (order) => accepted(core.export(json(order))),
    signIn: (identity) => accepted(core.signIn(json(identity))).member,
    command: (text) => {
      const { review } = accepted(core.command(encoder.encode(text)));
      return review === undefined ? undefined : (JSON.parse(review) as ReviewAction);
    },
    signRedaction: (message) => accepted(core.signRedaction(encoder.encode(message))).signature,
    diagram: (request) => accepted(core.diagram(json(request))),
    objections: (request) => JSON.parse(accepted(core.objections(json(request))).list) as StandingObjection[],
    latest: (request) => accepted(core.latest(json(request))).json,
    about: (concept) => accepted(core.about(encoder.encode(concept))).nodes,
    writtenBy: (query) => accepted(core.writtenBy(json(query))).entries,
  };
}

function accepted<Reply extends object>(reply: ReturnType<Call<Reply>>): Reply {
  if (!reply) throw new Error("graphcore has stopped: reload the page");
  if ("error" in reply) throw new Error(reply.error);
  return reply;
}

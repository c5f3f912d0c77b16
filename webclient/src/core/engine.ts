import "./generated/wasm_exec.js";
import type { ComposedEntry, Entry, ExportedFile, ExportOptions, RecordFormat, ReviewAction } from "./types";

export interface Draft {
  author: string;
  now: number;
  message?: { text: string; replyTo?: string };
  review?: ReviewAction;
}

/** graphcore, running. Its other side is graphcore/wasm/main.go. A refusal throws an Error. */
export interface Engine {
  /** Returns a Patch as JSON, in bytes so that it can leave the worker without a copy. */
  add: (entries: readonly Entry[]) => Uint8Array<ArrayBuffer>;
  compose: (draft: Draft) => ComposedEntry;
  export: (order: ExportOptions & { format: RecordFormat }) => ExportedFile;
}

type Call<Reply> = (request: Uint8Array) => Reply | { error: string } | undefined;

interface GoScope {
  Go: new () => { importObject: WebAssembly.Imports; run: (instance: WebAssembly.Instance) => Promise<void> };
  graphcore: {
    add: Call<{ patch: Uint8Array<ArrayBuffer> }>;
    compose: Call<ComposedEntry>;
    export: Call<ExportedFile>;
  };
}

/** 96 MiB: enough to open a room of 10,000 messages. */
const RESERVED_PAGES = 1536;

const encoder = new TextEncoder();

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
    add: (entries) => accepted(core.add(pack(entries))).patch,
    compose: (draft) => accepted(core.compose(encoder.encode(JSON.stringify(draft)))),
    export: (order) => accepted(core.export(encoder.encode(JSON.stringify(order)))),
  };
}

function accepted<Reply extends object>(reply: ReturnType<Call<Reply>>): Reply {
  if (!reply) throw new Error("graphcore has stopped: reload the page");
  if ("error" in reply) throw new Error(reply.error);
  return reply;
}

/** Each field goes after its length in four bytes. */
function pack(entries: readonly Entry[]): Uint8Array {
  const fields = entries.flatMap((entry) => [entry.section, entry.key ?? "", entry.text]);
  const mostBytesInUnit = 3;
  const bytes = new Uint8Array(fields.reduce((size, field) => size + 4 + field.length * mostBytesInUnit, 0));
  const lengths = new DataView(bytes.buffer);
  let end = 0;
  for (const field of fields) {
    const { written } = encoder.encodeInto(field, bytes.subarray(end + 4));
    lengths.setUint32(end, written, true);
    end += 4 + written;
  }
  return bytes.subarray(0, end);
}

import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { startEngine } from "./engine";
import { createStore } from "./store";
import type { EdgeType, Entry, NodeType, RecordFormat, RoomView } from "./types";

// For tests: the real store on the real WebAssembly, without the worker between them.

export async function openView(broken: Promise<never> = new Promise(() => {})): Promise<RoomView> {
  const wasm = await readFile(`${import.meta.dirname}/generated/graphcore.wasm`);
  const engine = await startEngine(new Response(wasm, { headers: { "Content-Type": "application/wasm" } }));
  const later = Promise.resolve();
  return createStore(
    {
      add: (entries) => later.then(() => engine.add(entries)),
      replace: (entries) => later.then(() => engine.replace(entries)),
      redact: (query) => later.then(() => engine.redact(query)),
      compose: (draft) => later.then(() => engine.compose(draft)),
      export: (order) => later.then(() => engine.export(order)),
      signIn: (identity) => later.then(() => engine.signIn(identity)),
      command: (text) => later.then(() => engine.command(text)),
      signRedaction: (message) => later.then(() => engine.signRedaction(message)),
      diagram: (request) => later.then(() => engine.diagram(request)),
      objections: (request) => later.then(() => engine.objections(request)),
      latest: (request) => later.then(() => engine.latest(request)),
      about: (concept) => later.then(() => engine.about(concept)),
      writtenBy: (query) => later.then(() => engine.writtenBy(query)),
    },
    broken,
    () => {},
  );
}

export function idOf(entry: Entry): string {
  return createHash("sha256").update(entry.text).digest("hex").slice(0, 20);
}

/** A message that is one node, and its reading. Each link is an edge from that node. */
export function statement(
  said: { author: string; clock: number; text: string },
  node: { id: string; type: NodeType },
  ...links: [EdgeType, string][]
): [message: Entry, reading: Entry] {
  const entry: Entry = { section: "messages", text: JSON.stringify({ ...said, sentAt: said.clock }) };
  const source = { message: idOf(entry), quote: said.text };
  const reading = {
    extractor: "test",
    kind: "builtin",
    clock: said.clock + 1,
    messages: [source.message],
    nodes: [{ ...node, name: said.text, ...source }],
    edges: links.map(([type, to]) => ({ id: `${node.id} ${type} ${to}`, type, from: node.id, to, ...source })),
  };
  return [entry, { section: "readings", text: JSON.stringify(reading) }];
}

export async function exportText(view: RoomView, format: RecordFormat): Promise<string> {
  return new TextDecoder().decode((await view.export(format, { heads: ["abba"] })).bytes);
}

import { expose, transfer } from "comlink";
import { startEngine } from "./engine";
import wasmUrl from "./generated/graphcore.wasm?url";
import type { RemoteEngine } from "./store";

const started = startEngine(fetch(wasmUrl));

// Every call waits for the same promise, so they run in the order in which they came.
const calls: RemoteEngine = {
  add: async (entries) => {
    const patch = (await started).add(entries);
    return transfer(patch, [patch.buffer]);
  },
  replace: async (entries) => {
    const patch = (await started).replace(entries);
    return transfer(patch, [patch.buffer]);
  },
  redact: async (query) => (await started).redact(query),
  compose: async (draft) => (await started).compose(draft),
  export: async (order) => {
    const file = (await started).export(order);
    return transfer(file, [file.bytes.buffer]);
  },
  signIn: async (identity) => (await started).signIn(identity),
  command: async (text) => (await started).command(text),
  signRedaction: async (message) => (await started).signRedaction(message),
  objections: async (request) => (await started).objections(request),
  diagram: async (request) => (await started).diagram(request),
  latest: async (request) => (await started).latest(request),
  about: async (concept) => (await started).about(concept),
  writtenBy: async (query) => (await started).writtenBy(query),
};

addEventListener("message", ({ ports }) => expose(calls, ports[0]), { once: true });

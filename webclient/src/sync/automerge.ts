import wasm from "@automerge/automerge/automerge.wasm?url";
import { initializeWasm } from "@automerge/automerge/slim";

let loading: Promise<void> | undefined;

/** This must resolve before any other use of Automerge. */
export function loadAutomerge(): Promise<void> {
  return (loading ??= initializeWasm(wasm));
}

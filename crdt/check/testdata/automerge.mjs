// @ts-check
// Automerge as the web client ships it.
import { createRequire } from "node:module";

/** @type {typeof import("../../../webclient/node_modules/@automerge/automerge")} */
export const A = createRequire(new URL("../../../webclient/package.json", import.meta.url))("@automerge/automerge");

/** @typedef {import("../../../webclient/node_modules/@automerge/automerge").Doc<any>} Doc */
/** @typedef {ReturnType<typeof A.getBackend>} Core the WebAssembly document behind a Doc */
/** @typedef {{ id: string, type: string }} Container */

/**
 * The keys of a map, or the indexes of a list.
 * @param {Core} core
 * @param {Container} container
 * @returns {(string | number)[]}
 */
export function slots(core, { id, type }) {
  if (type === "map") return core.keys(id);
  return type === "list" ? [...Array(core.length(id)).keys()] : [];
}

/**
 * Every map, list and text of a document, those that lost a conflict too.
 * @param {Core} core
 * @param {Container} from
 * @returns {Container[]}
 */
export function containers(core, from = { id: "_root", type: "map" }) {
  const values = slots(core, from).flatMap((slot) => core.getAll(from.id, slot));
  const inner = values.filter(([type]) => ["map", "list", "text"].includes(type));
  return [from, ...inner.flatMap(([type, id]) => containers(core, { id: String(id), type }))];
}

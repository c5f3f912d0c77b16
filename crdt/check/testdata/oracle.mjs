// @ts-check
// Answers the proof's requests with Automerge itself: one JSON object a line.
import assert from "node:assert";
import { createInterface } from "node:readline";
import { inspect } from "node:util";
import { A, containers, slots } from "./automerge.mjs";
import { Writer } from "./writer.mjs";

/** @typedef {import("./automerge.mjs").Doc} Doc */
/**
 * Changes and files are base64.
 * @typedef {object} Request
 * @property {number} seed
 * @property {boolean} room
 * @property {string[]} past changes to start from
 * @property {number} actors with steps, the size of the history to write
 * @property {number} steps
 * @property {string} [edit] one of the edits of editThePast, to write instead
 * @property {string} [suspect] a change to try instead, which follows the past
 * @property {string[]} concurrent changes that neither precede nor follow it
 * @property {string} [snapshot] all of these, as automerge-go saved them
 */

/** @type {(text: string) => Uint8Array} */
const bytes = (text) => Buffer.from(text, "base64");
/** @type {(data: Uint8Array) => string} */
const base64 = (data) => Buffer.from(data).toString("base64");

let patchFailed = false;

/**
 * Automerge 3.5 can fail to patch its live object when a counter in conflict with
 * another value is incremented, on its own valid changes too. The document under
 * it is whole, so the trial goes on from a reload and the failure is counted.
 * @param {Doc} doc
 * @param {string[]} changes
 * @returns {Doc}
 */
function apply(doc, changes) {
  try {
    return A.applyChanges(doc, changes.map(bytes))[0];
  } catch (error) {
    if (!/cannot increment a non-numeric value|_am_raw_value_/.test(String(error))) throw error;
    patchFailed = true;
    return A.load(A.getBackend(doc).save());
  }
}

/**
 * All that an application can read: values, conflicts, marks and blocks. It is
 * built afresh, since Automerge's live object can go stale on valid changes too.
 * @param {Doc} doc
 * @returns {string}
 */
function read(doc) {
  const core = A.getBackend(doc);
  const contents = containers(core).map(({ id, type }) =>
    type === "text"
      ? [core.text(id), core.marks(id), core.spans(id)]
      : slots(core, { id, type }).map((slot) => [slot, core.getAll(id, slot)]),
  );
  const all = [A.getHeads(doc), core.materialize("/"), contents];
  return inspect(all, { depth: null, sorted: true, maxArrayLength: null, compact: true, breakLength: Infinity });
}

/**
 * Throws if the suspect breaks Automerge, and returns an honest change made on top of it.
 * @param {Request} request
 * @param {string} suspect
 * @returns {string[]}
 */
function trial({ seed, room, past, concurrent, snapshot }, suspect) {
  const writer = new Writer(seed, room);
  const first = apply(apply(apply(A.init(), past), [suspect]), concurrent);
  const last = apply(apply(A.init(), [...past, ...concurrent]), [suspect]);
  const loaded = A.load(A.save(first), writer.identity());
  const others = { "in the other order": last, "after a save and load": loaded };
  if (snapshot) Object.assign(others, { "from the snapshot": A.load(bytes(snapshot)) });

  const want = read(first);
  for (const [when, doc] of Object.entries(others)) assert.equal(read(doc), want, `it reads differently ${when}`);
  const sent = [...past, suspect, ...concurrent].sort();
  for (const doc of [last, loaded]) {
    assert.deepEqual(A.getAllChanges(doc).map(base64).sort(), sent, "its changes come back as other bytes");
  }

  const edited = A.getBackend(loaded);
  writer.change(edited);
  writer.reload(edited).free();
  const next = edited.getChanges(A.getHeads(first)).map(base64);
  for (const doc of [first, ...Object.values(others)]) A.free(doc);
  return next;
}

/**
 * @param {Request} request
 * @returns {string[]}
 */
function write({ seed, room, past, actors, steps }) {
  const writer = new Writer(seed, room);
  let base = apply(A.init(writer.identity()), past);
  if (past.length === 0) {
    const start = { text: "The quick brown fox", list: [1, new A.Counter(2), "x"], a: new A.Counter(0) };
    base = A.change(base, { time: 0 }, (draft) => Object.assign(draft, start));
  }
  writer.history(A.getBackend(base), actors, steps);
  const changes = A.getAllChanges(base).map(base64);
  A.free(base);
  return changes;
}

/**
 * Writes three changes: a text, something after it, and an edit at the first one's heads.
 * @param {string} edit
 * @returns {string[]}
 */
function editThePast(edit) {
  const base = A.from({ text: "hello world" });
  const heads = A.getHeads(base);
  const expand = edit === "beside a mark" ? "none" : "after";
  const since =
    edit === "after an empty change"
      ? A.emptyChange(base)
      : A.change(base, (doc) => A.mark(doc, ["text"], { start: 0, end: 5, expand }, "bold", true));
  return A.getAllChanges(A.changeAt(since, heads, (doc) => A.splice(doc, ["text"], 5, 0, "!")).newDoc).map(base64);
}

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {Request} */
  const request = { past: [], concurrent: [], ...JSON.parse(line) };
  try {
    patchFailed = false;
    const { suspect, edit } = request;
    const changes = suspect ? trial(request, suspect) : edit ? editThePast(edit) : write(request);
    console.log(JSON.stringify({ changes, patchFailed }));
  } catch (error) {
    console.log(JSON.stringify({ broke: inspect(error).slice(0, 3000) }));
    break; // a panic leaves the WebAssembly instance in no known state
  }
}
process.stdin.destroy();

// @ts-check
// Seeded edits, by the calls that Automerge's proxies make: whatever they write is valid.
import { A, containers } from "./automerge.mjs";

/** @typedef {import("./automerge.mjs").Core} Core */
/** @typedef {import("./automerge.mjs").Container} Container */

const keys = ["a", "b", "c", "", "ñ", "日本", "length"];
const words = ["", "x", "hello", "wörld ", "😀", "one two three", "é\n"];

export class Writer {
  /**
   * @param {number} seed
   * @param {boolean} inRoom whether to keep to what a room allows
   */
  constructor(seed, inRoom) {
    this.state = Math.imul(seed + 1, 0x9e3779b1) || 1;
    this.inRoom = inRoom;
    /** @type {Set<string>} the texts that may have marks */
    this.marked = new Set();
  }

  /**
   * A xorshift number below n.
   * @param {number} n
   * @returns {number}
   */
  below(n) {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 4) % n;
  }

  /**
   * @template T
   * @param {readonly T[]} choices
   * @returns {T}
   */
  pick(choices) {
    return /** @type {T} */ (choices[this.below(choices.length)]);
  }

  /** @returns {{ actor: string, author?: string }} */
  identity() {
    const actor = Array.from({ length: 6 + this.below(11) }, () => (256 + this.below(256)).toString(16).slice(1));
    return { actor: actor.join(""), ...(this.below(4) === 0 && { author: "a1b2" }) };
  }

  /** @returns {Parameters<Core["put"]> extends [unknown, unknown, ...infer Scalar] ? Scalar : never} */
  scalar() {
    const number = this.pick([0, 1, -1, 63, 64, -65, 2 ** 31, 2 ** 53 - 1]);
    return this.pick([
      [this.pick([null, true, false, 1.5, new Date(number % 1e12), new Uint8Array([1, 2])])],
      [number, "int"],
      [Math.abs(number), "uint"],
      [this.pick(words), "str"],
      [number % 1000, "counter"],
      [0, "counter"],
    ]);
  }

  /**
   * Makes one change.
   * @param {Core} core
   * @returns {boolean} whether it has ops
   */
  change(core) {
    const time = this.pick([0, 1_800_000_000, -5, 1_800_000_000_000]);
    const message = this.pick([undefined, ...words]);
    if (this.below(20) === 0) return !core.emptyChange(message, time);
    return this.commitEdits(core, containers(core), message, time);
  }

  /**
   * @param {Core} core
   * @param {Container[]} all
   * @param {string | undefined} message
   * @param {number} time
   * @returns {boolean} whether the edits changed anything
   */
  commitEdits(core, all, message, time) {
    const texts = all.filter(({ type }) => type === "text");
    for (let n = 1 + this.below(3); n > 0; n--) {
      const container = this.pick(texts.length > 0 && this.below(4) === 0 ? texts.slice(-1) : all);
      if (this.inRoom) this.addEntry(core);
      else if (container.type === "text") this.editText(core, container.id);
      else this.edit(core, container);
    }
    return core.commit(message, time) !== null;
  }

  /**
   * @param {Core} core
   * @param {Container} container
   * @returns {void}
   */
  edit(core, { id, type }) {
    const index = this.below(core.length(id) + 1);
    const slot = type === "list" ? index : this.pick(keys);
    const present = core.getAll(id, slot).map(([type]) => type);
    const object = this.pick([this.pick(words), [1, "two"], { a: [] }, {}]);
    const inserts = [
      () => core.insert(id, index, ...this.scalar()),
      () => core.insertObjectFromHydrate(id, index, object),
      () => core.spliceFromHydrate(id, index, Math.min(2, core.length(id) - index), [1, object, null]),
    ];
    const puts = [() => core.put(id, slot, ...this.scalar()), () => core.putObjectFromHydrate(id, slot, object)];
    const increment = () => core.increment(id, slot, this.below(200) - 100);
    this.pick([
      ...(type === "list" ? inserts : []),
      ...(type === "map" || present.length > 0 ? puts : []),
      ...(present.length > 0 ? [() => core.delete(id, slot)] : []),
      ...(present.includes("counter") ? [increment, increment, increment] : []),
    ])();
  }

  /**
   * @param {Core} core
   * @param {string} id
   * @returns {void}
   */
  editText(core, id) {
    const length = core.length(id);
    const start = this.below(length + 1);
    const end = start + this.below(Math.min(9, length - start) + 1);
    const range = { start, end, expand: this.pick(/** @type {const} */ (["before", "after", "both", "none"])) };
    const block = [...Array(length).keys()].find((index) => core.getWithType(id, index)?.[0] === "map");
    const name = this.pick(["bold", "link", ""]);
    const fields = { type: new A.ImmutableString("heading"), parents: [], attrs: { level: this.below(3) } };
    if (this.below(5) < 2) {
      this.marked.add(id);
      if (this.below(3) === 0) return core.unmark(id, range, name);
      return core.mark(id, range, name, this.pick([true, 3, "https://example.org"]));
    }
    this.pick([
      () => core.splice(id, start, 0, this.pick(words)),
      () => core.splice(id, start, end - start, this.pick(words)),
      () => core.splitBlock(id, start, fields),
      () => (block === undefined ? core.updateText(id, this.pick(words) + core.text(id)) : core.joinBlock(id, block)),
      () => block !== undefined && core.updateBlock(id, block, fields),
    ])();
  }

  /**
   * @param {Core} core
   * @returns {void}
   */
  addEntry(core) {
    const entry = JSON.stringify({ text: this.pick(words), clock: this.below(1000) });
    const list = this.pick(["/messages", "/readings", "/reviews"]);
    const wrapped = new A.ImmutableString(entry);
    this.pick([
      () => core.push(list, entry, "str"),
      () => core.spliceFromHydrate(list, this.below(core.length(list) + 1), 0, [wrapped, wrapped]),
      () => core.put("/members", this.pick(keys), entry, "str"),
      () => core.put("/members", "a", this.pick(["{}", "[]"]), "str"), // often the value that it has
      () => core.put("_root", "room", entry, "str"),
    ])();
  }

  /**
   * A copy under a new actor, as after a page load.
   * @param {Core} core
   * @returns {Core}
   */
  reload(core) {
    return A.getBackend(A.load(core.save(), this.identity()));
  }

  /**
   * Lets several actors edit, merge, reload and edit their past, and merges them all.
   * @param {Core} base
   * @param {number} actors
   * @param {number} steps
   * @returns {void}
   */
  history(base, actors, steps) {
    const peers = Array.from({ length: actors }, () => ({
      core: this.reload(base),
      earlier: base.getHeads(),
      wroteNothing: false,
    }));
    for (let step = 0; step < steps; step++) {
      const peer = peers[step] ?? this.pick(peers);
      const other = this.pick(peers);
      const choice = this.below(20);
      if (choice < 8 && other !== peer) peer.core.merge(other.core);
      if (choice === 8) {
        const old = peer.core;
        peer.core = this.reload(old);
        old.free();
      }
      // After an empty change, an edit of the past can leave that change out of its actor's past, which the check refuses.
      if (choice === 9 && !peer.wroteNothing) {
        peer.core.isolate(peer.earlier);
        // Beside a mark that isolation hides, Automerge 3.5 can insert after an element outside the
        // change's past. That change is invalid, so edits of the past keep away from marked texts.
        const unmarked = containers(peer.core).filter(({ id }) => !this.marked.has(id));
        this.commitEdits(peer.core, unmarked, undefined, 0);
        peer.core.integrate();
        peer.earlier = peer.core.getHeads();
      }
      peer.wroteNothing = !this.change(peer.core);
    }
    for (const { core } of peers) {
      base.merge(core);
      core.free();
    }
  }
}

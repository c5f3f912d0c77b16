import type { Entry, RoomView } from "../core";
import { DocumentStorage } from "./storage";

/** With fewer new entries than this, a copy saves less time than it takes to write. */
const WORTH_A_COPY = 1000;
const WRITE_AFTER_MS = 1000;

/**
 * A plain copy of a long room's entries, as they were when it was last opened. The view's worker folds it
 * while Automerge is still loading the document. It only saves time: the document is the truth.
 */
export class HeadStart {
  readonly #storage = new DocumentStorage();
  readonly #key: string[];
  #fed: Entry[] = [];

  /** The key is under the room's, so that erasing the document erases this too. */
  constructor(room: string) {
    this.#key = [room, "entries", "1"];
  }

  async feed(view: RoomView): Promise<void> {
    const stored = await this.#storage.load(this.#key);
    if (!stored) return;
    this.#fed = JSON.parse(new TextDecoder().decode(stored)) as Entry[];
    void view.add(this.#fed);
  }

  /** Given all of the document's entries, returns those that the view still needs, and renews a copy that is far behind. */
  rest(entries: Entry[], closed: AbortSignal): Entry[] {
    const fed = new Set(this.#fed.map((entry) => entry.text));
    this.#fed = [];
    // For the room and its members the last one fed wins, so they always go again.
    const rest = entries.filter(({ section, text }) => section === "room" || section === "members" || !fed.has(text));
    if (rest.length >= WORTH_A_COPY) {
      setTimeout(() => {
        if (!closed.aborted) void this.#storage.save(this.#key, new TextEncoder().encode(JSON.stringify(entries)));
      }, WRITE_AFTER_MS);
    }
    return rest;
  }
}

import { sha256 } from "@noble/hashes/sha2.js";
import { hex } from "@scure/base";
import type { Entry } from "../core";
import { local } from "../remembered";
import { DocumentStorage, eraseDocument } from "./storage";

const STUB_START = '{"stub":"';
const ID_LENGTH = 20;

const encoder = new TextEncoder();
const storage = new DocumentStorage();

const carriedKey = (room: string): string[] => [room, "carried"];
const hiddenKey = (room: string): string => `synapse.redacted.${room}`;

const isStub = (entry: Entry): boolean => entry.text.startsWith(STUB_START);

/** A stub has the id of the entry that it stands for. */
function idOf(entry: Entry): string {
  if (isStub(entry)) return entry.text.slice(STUB_START.length, STUB_START.length + ID_LENGTH);
  return hex.encode(sha256(encoder.encode(entry.text))).slice(0, ID_LENGTH);
}

/** The messages that this browser knows to be redacted, but whose words its stored copy or a restored server has. */
export function hiddenIn(room: string): string[] {
  return local.getItem(hiddenKey(room))?.split(" ") ?? [];
}

/** The ids of the redacted messages among some entries. */
export function redactedIn(entries: readonly Entry[]): string[] {
  return entries.filter((entry) => entry.section === "messages" && isStub(entry)).map(idOf);
}

/** Those of the entries that a copy has neither as they are nor as a stub. Only the server may post a stub. */
export function missingFrom<E extends Entry>(copy: readonly Entry[], entries: readonly E[]): E[] {
  // A copy that has a title, or a name for a member, keeps its own.
  const slot = ({ section, key, text }: Entry): string => (section === "room" ? section : (key ?? text));
  const [here, stubs] = [new Set(copy.map(slot)), new Set(copy.filter(isStub).map(idOf))];
  return entries.filter((entry) => !isStub(entry) && !here.has(slot(entry)) && !stubs.has(idOf(entry)));
}

/**
 * What a browser takes from one history of a room to another. A redaction gives the server a newer history than the
 * browser's, and a restored backup may give it an older one.
 */
export class Carryover {
  /** The old copy's entries, less the redacted words. They are kept until the server is known to have them all. */
  entries: Entry[] = [];
  /** See `hiddenIn`. */
  hidden: string[] = [];

  constructor(private readonly room: string) {}

  async load(): Promise<void> {
    const stored = await storage.load(carriedKey(this.room));
    this.entries = stored ? (JSON.parse(new TextDecoder().decode(stored)) as Entry[]) : [];
    this.hidden = hiddenIn(this.room);
  }

  get isEmpty(): boolean {
    return this.entries.length + this.hidden.length === 0;
  }

  hide(messages: string[]): void {
    this.#setHidden([...new Set([...this.hidden, ...messages])]);
  }

  stopHiding(messages: string[]): void {
    this.#setHidden(this.hidden.filter((message) => !messages.includes(message)));
  }

  #setHidden(messages: string[]): void {
    this.hidden = messages;
    if (messages.length > 0) local.setItem(hiddenKey(this.room), messages.join(" "));
    else local.removeItem(hiddenKey(this.room));
  }

  /** Erases the stored copy of the room and its head start, and stores the entries in their place. */
  async replaceCopy(entries: Entry[]): Promise<void> {
    this.entries = entries;
    await eraseDocument(this.room, { key: carriedKey(this.room), data: encoder.encode(JSON.stringify(entries)) });
  }

  /** Keeps only these of the entries. */
  keep(entries: Entry[]): void {
    if (entries.length === 0 && this.entries.length === 0) return;
    this.entries = entries;
    if (entries.length > 0) void storage.save(carriedKey(this.room), encoder.encode(JSON.stringify(entries)));
    else void storage.remove(carriedKey(this.room));
  }
}

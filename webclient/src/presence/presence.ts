import { createStore } from "zustand";
import type { Cursor, PeerCursor } from "../room/useRoom";
import { type AgentState, type PersonState, readPayload } from "./payloads";

const REPEAT_MS = 10_000;
const GONE_AFTER_MS = 35_000;
const TYPING_MS = 4000;
/** This rate is well inside the server's limit on ephemeral messages. */
const SEND_EVERY_MS = 50;

export interface Person {
  member: string;
  name: string;
  typing: boolean;
}

/** Tracks who else is in the room now, and tells them about this tab. None of it is stored. */
export class Presence {
  /** Each other member is listed once, however many tabs they have. */
  readonly people = createStore<Person[]>(() => []);
  readonly cursors = createStore<PeerCursor[]>(() => []);
  readonly agents = createStore<AgentState[]>(() => []);
  readonly #peers = new Map<string, { state: PersonState | AgentState; heardAt: number }>();
  #own?: PersonState;
  #sentAt = 0;
  #sending?: ReturnType<typeof setTimeout>;
  #typing?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly me: string,
    private readonly broadcast: (payload: object) => void,
    closed: AbortSignal,
  ) {
    const timer = setInterval(() => this.#tick(), 1000);
    const leave = (): void => broadcast({ kind: "leave", member: me });
    addEventListener("pagehide", leave, { signal: closed });
    closed.addEventListener("abort", () => {
      clearInterval(timer);
      this.#own = undefined;
      leave();
    });
  }

  introduce(name: string): void {
    this.#own = { ...this.#own, kind: "presence", member: this.me, name };
    this.#announce();
  }

  /** Asks everyone for their state, and sends this tab's. */
  greet(): void {
    this.broadcast({ kind: "hello" });
    this.#announce();
  }

  /** Call this when the socket is down, since nothing is then known of anyone. */
  forgetOthers(): void {
    this.#peers.clear();
    this.#publish();
  }

  setTyping(typing: boolean): void {
    clearTimeout(this.#typing);
    if (typing) this.#typing = setTimeout(() => this.setTyping(false), TYPING_MS);
    if (!this.#own || !!this.#own.typing === typing) return;
    this.#own.typing = typing;
    this.#announce();
  }

  readonly moveCursor = (cursor: Cursor | null): void => {
    if (!this.#own || (!cursor && !this.#own.cursor)) return;
    if (cursor) this.#own.cursor = cursor;
    else delete this.#own.cursor;
    this.#announce();
  };

  receive(sender: string, value: unknown): void {
    const payload = readPayload(sender, value);
    if (payload?.kind === "hello") this.#announce();
    else if (payload?.kind === "presence" || payload?.kind === "agent") {
      this.#peers.set(sender, { state: payload, heardAt: Date.now() });
    } else if (payload) this.#peers.delete(sender);
    // A hidden tab's timers may fire only once a minute, but its socket still wakes it.
    this.#tick();
  }

  #tick(): void {
    const now = Date.now();
    if (now - this.#sentAt >= REPEAT_MS) this.#send();
    for (const [peer, { heardAt }] of this.#peers) if (now - heardAt > GONE_AFTER_MS) this.#peers.delete(peer);
    this.#publish();
  }

  #announce(): void {
    const wait = this.#sentAt + SEND_EVERY_MS - Date.now();
    if (wait <= 0) this.#send();
    else this.#sending ??= setTimeout(() => this.#send(), Math.min(wait, SEND_EVERY_MS));
  }

  #send(): void {
    clearTimeout(this.#sending);
    this.#sending = undefined;
    this.#sentAt = Date.now();
    if (this.#own) this.broadcast(this.#own);
  }

  #publish(): void {
    const people = new Map<string, Person>();
    const cursors: PeerCursor[] = [];
    const agents: AgentState[] = [];
    for (const [peer, { state }] of this.#peers) {
      if (state.kind === "agent") {
        agents.push(state);
        continue;
      }
      const { member, name, typing, cursor } = state;
      if (member !== this.me) people.set(member, { member, name, typing: !!typing || !!people.get(member)?.typing });
      if (cursor) cursors.push({ peer, member, name, cursor });
    }
    replace(this.people, [...people.values()]);
    replace(this.cursors, cursors);
    replace(this.agents, agents);
  }
}

/** Leaves an equal value alone, so that a moving cursor does not redraw the roster. */
function replace<T>(store: { getState: () => T; setState: (value: T, replace: true) => void }, value: T): void {
  if (JSON.stringify(store.getState()) !== JSON.stringify(value)) store.setState(value, true);
}

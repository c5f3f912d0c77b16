import { LIMITS } from "../core/types";
import type { Cursor } from "../room/useRoom";

const AGENT_STATES = ["idle", "thinking", "looking", "skipped", "waiting", "misconfigured"] as const;

export interface PersonState {
  kind: "presence";
  member: string;
  name: string;
  typing?: boolean;
  cursor?: Cursor;
}

export interface AgentState {
  kind: "agent";
  /** "builtin", or the provider that is sent the chat. */
  reader: string;
  model?: string;
  state: (typeof AGENT_STATES)[number];
  /** When a wait ends, in Unix ms. */
  until?: number;
  /** Why the agent is `skipped` or `misconfigured`: a name to translate, and an English sentence for the operator. */
  code?: string;
  detail?: string;
  /** A problem that lasts whatever the state. */
  warning?: string;
  /** How many messages a second look has read, and how many it is to read. */
  done?: number;
  total?: number;
}

export type Payload = PersonState | AgentState | { kind: "hello" | "leave" };

type Fields = Partial<Record<string, unknown>>;

const fields = (value: unknown): Fields => (typeof value === "object" && value !== null ? value : {});
const text = (value: unknown, limit: number): string => (typeof value === "string" ? value.slice(0, limit) : "");
const finite = (value: unknown): value is number => Number.isFinite(value);
/** CBOR's 64-bit integers arrive as BigInt. */
const integer = (value: unknown): number | undefined =>
  typeof value === "bigint" || finite(value) ? Number(value) : undefined;

function readCursor(value: unknown): Cursor | undefined {
  const { x, y, near } = fields(value);
  if (!finite(x) || !finite(y)) return undefined;
  const { item, dx, dy } = fields(near);
  return typeof item === "string" && finite(dx) && finite(dy) ? { x, y, near: { item, dx, dy } } : { x, y };
}

/** Reads an ephemeral message. Anyone in the room can send anything, so nothing is taken on trust. */
export function readPayload(sender: string, value: unknown): Payload | undefined {
  const sent = fields(value);
  switch (sent.kind) {
    case "hello":
    case "leave":
      return { kind: sent.kind };
    case "presence": {
      const [member, name] = [text(sent.member, 100), text(sent.name, LIMITS.name)];
      if (!member || !name) return undefined;
      return { kind: "presence", member, name, typing: sent.typing === true, cursor: readCursor(sent.cursor) };
    }
    case "agent": {
      // The server gives such a peer id only to the holder of its key.
      if (!sender.startsWith("synapse-agent-")) return undefined;
      return {
        kind: "agent",
        reader: text(sent.reader, 100),
        model: text(sent.model, 100),
        state: AGENT_STATES.find((state) => state === sent.state) ?? "idle",
        until: integer(sent.until),
        code: text(sent.code, 100),
        detail: text(sent.detail, 500),
        warning: text(sent.warning, 100),
        done: integer(sent.done),
        total: integer(sent.total),
      };
    }
  }
  return undefined;
}

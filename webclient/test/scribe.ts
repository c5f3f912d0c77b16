import { createHash } from "node:crypto";
import { type AutomergeUrl, ImmutableString, Repo } from "@automerge/automerge-repo";
import { WebSocketClientAdapter } from "@automerge/automerge-repo-network-websocket";
import { onTestFinished } from "vitest";
import type { NewRoom } from "../src/api";
import type { EdgeType, NodeType } from "../src/core/types";
import type { Server } from "./harness";

/** A message that is one node, with its edges to earlier ones. The node's id is `id`. */
export interface Point {
  id: string;
  by: string;
  type: NodeType;
  name: string;
  edges?: [type: EdgeType, to: string][];
}

export interface Scribe {
  /** Says each point, as its author, and reads it. Returns the messages' ids. */
  argue: (points: Point[], kind?: string) => string[];
  /** Reads a message that is already in the room as this point. */
  read: (message: string, point: Point, kind?: string) => void;
  /** Writes whatever it likes to the room. */
  change: (write: (doc: RoomDocument) => void) => void;
}

interface RoomDocument {
  room: ImmutableString;
  members: Record<string, ImmutableString>;
  messages: ImmutableString[];
  readings: ImmutableString[];
  reviews: ImmutableString[];
}

/** A stock client that writes messages and their readings, so that a test knows its graph whatever an extractor would find. */
export async function openScribe(server: Server, room: NewRoom): Promise<Scribe> {
  const socket = new WebSocketClientAdapter(`${server.url.replace("http", "ws")}/sync?token=${server.key}`);
  const repo = new Repo({ network: [socket] });
  onTestFinished(() => repo.shutdown());
  // The adapter calls itself ready after a second, connected or not.
  await new Promise((resolve) => repo.networkSubsystem.once("peer", resolve));
  const handle = await repo.find<RoomDocument>(`automerge:${room.id}` as AutomergeUrl);
  let clock = 0;
  const tick = (): number => (clock = Math.max(clock + 1, Date.now()));
  const entry = (value: object): ImmutableString => new ImmutableString(JSON.stringify(value));

  const reading = (message: string, { id, type, name, edges = [] }: Point, kind: string): ImmutableString =>
    entry({
      extractor: "test",
      kind,
      clock: tick(),
      messages: [message],
      nodes: [{ id, type, name, message, quote: name }],
      edges: edges.map(([type, to]) => ({ id: `${id}-${to}`, type, from: id, to, message, quote: name })),
    });

  return {
    change: (write) => handle.change(write),
    read: (message, point, kind = "model") =>
      handle.change((doc) => void doc.readings.push(reading(message, point, kind))),
    argue(points, kind = "model") {
      const ids: string[] = [];
      handle.change((doc) => {
        for (const point of points) {
          const message = entry({ author: point.by, clock: tick(), sentAt: clock, text: point.name });
          const id = createHash("sha256").update(message.val).digest("hex").slice(0, 20);
          doc.members[point.by] ??= entry({ name: point.by });
          doc.messages.push(message);
          doc.readings.push(reading(id, point, kind));
          ids.push(id);
        }
      });
      return ids;
    },
  };
}

/** A short debate with every type of node and edge. */
export const DEBATE: Point[] = [
  { id: "question", by: "Noor", type: "Question", name: "Which database should hold the billing data?" },
  {
    id: "postgres",
    by: "Omar",
    type: "Claim",
    name: "Postgres gives us real transactions",
    edges: [["ANSWERS", "question"]],
  },
  {
    id: "sqlite",
    by: "Pia",
    type: "Claim",
    name: "SQLite is enough for two more years",
    edges: [["ANSWERS", "question"]],
  },
  {
    id: "load",
    by: "Omar",
    type: "Evidence",
    name: "The load test locked the file at 40 writes a second",
    edges: [["CONTRADICTS", "sqlite"]],
  },
  {
    id: "audit",
    by: "Noor",
    type: "Claim",
    name: "Auditors ask for point-in-time recovery",
    edges: [["SUPPORTS", "postgres"]],
  },
  { id: "backups", by: "Pia", type: "Concept", name: "backups", edges: [["ELABORATES", "audit"]] },
  {
    id: "decision",
    by: "Noor",
    type: "Decision",
    name: "We move billing to Postgres in March",
    edges: [["RESOLVES", "question"]],
  },
];

/** The debate over and over, each time with nodes of its own. */
export function longMeeting(nodes: number): Point[] {
  return Array.from({ length: Math.ceil(nodes / DEBATE.length) }, (_, round) =>
    DEBATE.map((point): Point => ({
      ...point,
      id: point.id + round,
      name: `${point.name} (${round})`,
      edges: point.edges?.map(([type, to]) => [type, to + round]),
    })),
  )
    .flat()
    .slice(0, nodes);
}

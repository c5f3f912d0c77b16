import type { GraphNode, Snapshot, Source, Suggestion, Task } from "../core";

/** One topic of a meeting, with what came of it. */
export interface Topic {
  /** The id of its first message. */
  id: string;
  title: string;
  /** Its first and last turns. */
  from: number;
  to: number;
  /** The decisions in force. */
  decisions: GraphNode[];
  /** The points whose objections still stand. */
  objections: GraphNode[];
  open: GraphNode[];
  tasks: Task[];
  suggestions: Suggestion[];
  /** How many statements it has, but for those that are rejected or set aside. */
  statements: number;
}

/** With more statements than this, a room is easier to take in by its topics than card by card. */
const LONG_MEETING = 30;

const known = new WeakMap<Snapshot, Topic[]>();

export function isStatement({ type }: GraphNode): boolean {
  return type !== "Person" && type !== "Concept";
}

function countsAsStatement(node: GraphNode): boolean {
  return isStatement(node) && !node.aside && node.status !== "rejected";
}

export function isLongMeeting({ notes, nodes }: Snapshot): boolean {
  if (notes.topics.length === 0) return false;
  let count = 0;
  for (const node of nodes.values()) if (countsAsStatement(node) && ++count > LONG_MEETING) return true;
  return false;
}

/** The topic in which something was said. What came before the first topic, or from a review, goes with the nearest. */
export function topicOf(
  snapshot: Snapshot,
  source: Source | undefined,
  topics = topicsOf(snapshot),
): Topic | undefined {
  const turn = snapshot.messageById.get(source?.message ?? "")?.turn ?? Infinity;
  let [low, high] = [0, topics.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((topics[middle]?.from ?? 0) <= turn) low = middle;
    else high = middle - 1;
  }
  return topics[low];
}

/** A room's topics in order. There are none until a second look has named them. */
export function topicsOf(snapshot: Snapshot): Topic[] {
  let topics = known.get(snapshot);
  if (!topics) known.set(snapshot, (topics = snapshot.notes.topics.length > 0 ? gather(snapshot) : []));
  return topics;
}

function gather(snapshot: Snapshot): Topic[] {
  const { notes, nodes, edges, messageById, messages } = snapshot;
  const turns = notes.topics.map(({ message }) => messageById.get(message)?.turn ?? 0);
  const topics = notes.topics.map(({ message, title }, index): Topic => ({
    id: message,
    title,
    from: turns[index] ?? 0,
    to: (turns[index + 1] ?? messages.length + 1) - 1,
    decisions: [],
    objections: [],
    open: [],
    tasks: [],
    suggestions: [],
    statements: 0,
  }));
  const home = ({ sources }: { sources: readonly Source[] }): Topic | undefined =>
    topicOf(snapshot, sources[0], topics);

  const objectors = new Set<string>();
  for (const edge of edges.values()) if (edge.stands && edge.status !== "rejected") objectors.add(edge.from);
  for (const node of nodes.values()) {
    const topic = countsAsStatement(node) && home(node);
    if (!topic) continue;
    topic.statements++;
    if (node.type === "Decision" && node.status !== "superseded") topic.decisions.push(node);
    else if (node.open) topic.open.push(node);
    else if (objectors.has(node.id)) topic.objections.push(node);
  }
  for (const task of notes.actions) if (task.status !== "rejected") home(task)?.tasks.push(task);
  for (const suggestion of notes.suggestions) home(suggestion)?.suggestions.push(suggestion);
  for (const { decisions, objections, open } of topics) {
    for (const list of [decisions, objections, open]) list.sort((a, b) => a.clock - b.clock);
  }
  return topics;
}

import type { GraphNode, OutlineItem, Snapshot, Task } from "../core";
import type { strings } from "../topics/strings";
import { isLongMeeting, topicOf, topicsOf, type Topic } from "../topics/topics";

/** A line of the outline: a node, a task, or a heading over other lines. */
export interface Line extends Omit<OutlineItem, "children"> {
  readonly children?: readonly Line[];
  readonly task?: Task;
  readonly heading?: { title: string; note?: string };
  /** It starts collapsed. */
  readonly closed?: boolean;
}

type Words = (typeof strings)["en"];

const taskLine = (task: Task): Line => ({ id: task.id, role: "root", task });

function group(id: string, title: string, children: readonly Line[], closed: boolean): Line[] {
  return children.length > 0 ? [{ id, role: "root", heading: { title }, children, closed }] : [];
}

/** The outline's top level. A long meeting has a heading for each topic, with its outcomes first. */
export function linesOf(snapshot: Snapshot, t: Words): Line[] {
  const { outline, nodes, notes } = snapshot;
  const trees: Record<"argument" | "keyword" | "aside", OutlineItem[]> = { argument: [], keyword: [], aside: [] };
  for (const tree of outline) {
    const node = nodes.get(tree.id);
    // A concept that nothing hangs from is only a keyword, and would bury the questions.
    const isKeyword = node?.type === "Concept" && !tree.children?.length;
    trees[node?.aside ? "aside" : isKeyword ? "keyword" : "argument"].push(tree);
  }
  const aside = group("set aside", t.setAside(trees.aside.length), trees.aside, true);
  if (!isLongMeeting(snapshot)) {
    const tasks = notes.actions.filter(({ status }) => status !== "rejected").map(taskLine);
    return [...trees.argument, ...group("all tasks", t.tasks, tasks, false), ...trees.keyword, ...aside];
  }

  const byTopic = new Map<Topic | undefined, OutlineItem[]>(topicsOf(snapshot).map((topic) => [topic, []]));
  for (const tree of trees.argument) byTopic.get(topicOf(snapshot, nodes.get(tree.id)?.sources[0]))?.push(tree);
  return [
    ...topicsOf(snapshot).map((topic) => topicLine(topic, byTopic.get(topic) ?? [], t)),
    ...group("all concepts", t.concepts(trees.keyword.length), trees.keyword, true),
    ...aside,
  ];
}

function topicLine(topic: Topic, trees: OutlineItem[], t: Words): Line {
  // An outcome has its own place, with its reasons, in the argument below it.
  const outcome =
    (role: Line["role"]) =>
    ({ id }: GraphNode): Line => ({ id, role, repeat: true });
  return {
    id: `topic ${topic.id}`,
    role: "root",
    heading: { title: topic.title, note: t.turns(topic.from, topic.to) },
    children: [
      ...topic.decisions.map(outcome("decision")),
      ...topic.tasks.map(taskLine),
      ...topic.objections.map(outcome("against")),
      ...topic.open.map(outcome("root")),
      ...group(`argument ${topic.id}`, t.argument(topic.statements), trees, true),
    ],
  };
}

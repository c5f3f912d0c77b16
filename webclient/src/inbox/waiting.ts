import { useMemo } from "react";
import type { GraphNode, Message, Notice, Snapshot, Task } from "../core";
import { useIsMe } from "../people/members";
import { answerOf, decisionsOf } from "../reviews/decisions";
import { useRoom, useView } from "../room/useRoom";

/** Something in a person's inbox. It is `done` once it has been read, answered or ticked off. */
export type InboxItem = { id: string; done: boolean } & (
  | { kind: "request"; node: GraphNode }
  | { kind: "task"; task: Task }
  | { kind: "mention"; message: Message }
  | { kind: "notice"; notice: Notice }
);

/** One person's inbox: requests to sign, then tasks, then mentions and contradictions with the newest first. */
export function inboxOf(snapshot: Snapshot, me: string, isMe: (member: string) => boolean): InboxItem[] {
  const { notes, messages, messageById, notices, reviews } = snapshot;
  const requests = decisionsOf(snapshot)
    .filter(({ signOff }) => signOff?.deciders.includes(me))
    .map((node): InboxItem => ({ kind: "request", id: `request ${node.id}`, node, done: !!answerOf(node, me) }));
  const tasks = notes.actions.filter(
    ({ ownerMember, status }) => ownerMember && isMe(ownerMember) && status !== "rejected",
  );
  const givesTask = new Set(tasks.flatMap(({ sources }) => sources.map(({ message }) => message)));
  const dismissed = new Set(
    reviews
      .filter(({ action, undone, author }) => action === "dismiss" && !undone && isMe(author))
      .map(({ notice }) => notice),
  );
  const mentions = messages
    .filter(({ id, mentions, author }) => mentions?.some(isMe) && !isMe(author) && !givesTask.has(id))
    .filter(({ withdrawn, redacted }) => !withdrawn && !redacted)
    // A mention is read by a `dismiss` review that names its message.
    .map((message): InboxItem => ({ kind: "mention", id: message.id, message, done: dismissed.has(message.id) }));
  const contradictions = notices
    .filter(({ member }) => isMe(member))
    .map((notice): InboxItem => ({ kind: "notice", id: notice.id, notice, done: !!notice.dismissed }));
  const turnOf = (item: InboxItem): number =>
    messageById.get(item.kind === "notice" ? (item.notice.theirs.message ?? "") : item.id)?.turn ?? messages.length;
  return [
    ...requests,
    ...tasks.map((task): InboxItem => ({ kind: "task", id: `task ${task.id}`, task, done: task.done })),
    ...[...mentions, ...contradictions].sort((a, b) => turnOf(a) - turnOf(b)).reverse(),
  ];
}

export function useInbox(): InboxItem[] {
  const { me } = useRoom();
  const isMe = useIsMe();
  const snapshot = useView((snapshot) => snapshot);
  return useMemo(() => inboxOf(snapshot, me, isMe), [snapshot, me, isMe]);
}

export function useWaitingCount(): number {
  return useInbox().filter(({ done }) => !done).length;
}

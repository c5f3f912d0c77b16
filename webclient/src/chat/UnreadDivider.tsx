import type { ReactNode } from "react";
import type { Snapshot, Source } from "../core";
import { useStrings } from "../i18n";
import { useRoom, useView } from "../room/useRoom";
import { turnOf } from "./bookmark";
import { strings } from "./strings";
import type { Absence } from "./useAbsence";

const MOST_LINES = 4;

type Kind = keyof typeof strings.en.meanwhile;

const BY_WEIGHT: Kind[] = ["accepted", "decided", "superseded", "objected", "task", "open"];

/** What the record has gained since a bookmark, the weightiest first. */
function changesDuring({ bookmark, returnedAt }: Absence, snapshot: Snapshot): { kind: Kind; text: string }[] {
  const { nodes, edges, notes, reviews, messageById } = snapshot;
  const readTo = turnOf(bookmark, snapshot);
  const missed = reviews.filter(
    ({ clock, sentAt, undone }) => clock > bookmark.clock && sentAt < returnedAt && !undone,
  );
  const reviewed = (...actions: string[]): Set<string | undefined> =>
    new Set(missed.filter(({ action }) => actions.includes(action)).map(({ item }) => item));
  const [stated, signed, superseded] = [reviewed("mark", "add"), reviewed("accept", "answer"), reviewed("supersede")];
  function isNew({ id, sources }: { id: string; sources: readonly Source[] }): boolean {
    const message = messageById.get(sources[0]?.message ?? "");
    return stated.has(id) || (!!message && message.turn > readTo && message.sentAt < returnedAt);
  }
  const objectors = new Set(
    [...edges.values()].filter((edge) => edge.stands && edge.status !== "rejected").map(({ from }) => from),
  );

  const changes: { kind: Kind; text: string }[] = [];
  for (const node of nodes.values()) {
    if (node.aside || node.status === "rejected") continue;
    const add = (kind: Kind, text = node.name): void => void changes.push({ kind, text });
    if (node.status === "accepted" && signed.has(node.id)) add("accepted");
    else if (node.status === "superseded" && superseded.has(node.id)) add("superseded");
    else if (node.type === "Decision" && isNew(node)) add("decided");
    else if (objectors.has(node.id) && isNew(node)) add("objected");
    else if (node.open && isNew(node)) add("open");
    for (const { review, reason } of node.objections ?? []) {
      if (missed.some(({ id }) => id === review)) add("objected", reason);
    }
  }
  for (const task of notes.actions) {
    if (task.status !== "rejected" && isNew(task)) changes.push({ kind: "task", text: task.text });
  }
  return changes.sort((a, b) => BY_WEIGHT.indexOf(a.kind) - BY_WEIGHT.indexOf(b.kind));
}

/** Stands above the first unread message, with a few lines on what changed in the record meanwhile. */
export function UnreadDivider({ absence }: { absence: Absence }): ReactNode {
  const t = useStrings(strings);
  const { showTab } = useRoom();
  const snapshot = useView((snapshot) => snapshot);
  const changes = changesDuring(absence, snapshot);
  return (
    <div role="group" aria-label={t.whileAway} className="px-4 pt-1 pb-2 text-xs">
      <p className="flex items-center gap-3 font-medium text-accent before:grow before:border-t after:grow after:border-t">
        {t.unread(absence.count)}
      </p>
      {changes.length > 0 && (
        <div className="mt-2 rounded-lg bg-accent-soft px-3 py-2 leading-5">
          <ul>
            {changes.slice(0, MOST_LINES).map(({ kind, text }, index) => (
              <li key={index} className="truncate">
                <span className="font-medium">{t.meanwhile[kind]}:</span> <bdi>{text}</bdi>
              </li>
            ))}
          </ul>
          {changes.length > MOST_LINES && (
            <button type="button" onClick={() => showTab("record")} className="min-h-6 text-accent underline">
              {t.moreChanges(changes.length - MOST_LINES)}
            </button>
          )}
        </div>
      )}
    </div>
  );
}

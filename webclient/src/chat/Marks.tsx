import type { ReactNode } from "react";
import type { MarkKind, Review, Snapshot } from "../core";
import { useStrings } from "../i18n";
import { strings as reviewStrings } from "../reviews/strings";
import { useView } from "../room/useRoom";
import { Badge, type Tone } from "../ui";
import { MARK_KINDS } from "./completions";

const TONES: Partial<Record<MarkKind, Tone>> = { question: "accent", objection: "danger", decision: "good" };

type MarksByMessage = Map<string, Set<string>>;

const indexes = new WeakMap<Snapshot["reviews"], MarksByMessage>();

/** For each message, the kinds that its items were last marked as. Rejected items are left out. */
function marksOf(reviews: Snapshot["reviews"]): MarksByMessage {
  const known = indexes.get(reviews);
  if (known) return known;
  const index: MarksByMessage = new Map();
  indexes.set(reviews, index);
  const marks = new Map<string, Review>();
  const rejected = new Set<string>();
  const lastEdits = new Map<string, string>();
  for (const review of reviews) {
    const { id, action, undone, item = "", message = "" } = review;
    if (undone) continue;
    if (action === "mark") marks.set(item, review);
    if (action === "edit" || action === "withdraw") lastEdits.set(message, id);
    if (action === "reject") rejected.add(item);
    else if (action === "mark" || action === "confirm") rejected.delete(item);
  }
  for (const [item, { message = "", type = "", review: edit }] of marks) {
    // A mark names the edit that it was made on, and counts only for that text.
    if (rejected.has(item) || edit !== lastEdits.get(message)) continue;
    index.set(message, (index.get(message) ?? new Set<string>()).add(type));
  }
  return index;
}

/** What people have marked a message as. A command leaves no other trace in its message. */
export function Marks({ message }: { message: string }): ReactNode {
  const { kinds } = useStrings(reviewStrings);
  const marks = useView(({ reviews }) => marksOf(reviews).get(message));
  if (!marks) return null;
  return (
    <div className="flex shrink-0 flex-col items-end gap-1">
      {MARK_KINDS.filter((kind) => marks.has(kind)).map((kind) => (
        <Badge key={kind} tone={TONES[kind]}>
          {kinds[kind]}
        </Badge>
      ))}
    </div>
  );
}

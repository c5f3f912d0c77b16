import { CircleHelp, Ellipsis, Gavel, Hand, Lightbulb, ListTodo, ThumbsUp } from "lucide-react";
import { type ReactNode, type SyntheticEvent, useState } from "react";
import type { Message } from "../core";
import { useStrings } from "../i18n";
import { MessageMenuItems, useMayTakeBack } from "../people/MessageMenuItems";
import { strings as peopleStrings } from "../people/strings";
import { useReview } from "../reviews/useReview";
import { strings as reviewStrings } from "../reviews/strings";
import { useRoom, useView } from "../room/useRoom";
import { IconButton, Menu, MenuItem, MenuSeparator } from "../ui";
import { MARK_KINDS } from "./completions";
import { strings } from "./strings";
import { asWritten } from "./text";

const ICONS = {
  question: CircleHelp,
  option: Lightbulb,
  reason: ThumbsUp,
  objection: Hand,
  decision: Gavel,
  action: ListTodo,
};

/** Marks a message, or the part of it that is selected, and lets its author take it back. */
export function MessageMenu({ message }: { message: Message }): ReactNode {
  const t = useStrings(strings);
  const { kinds } = useStrings(reviewStrings);
  const { more } = useStrings(peopleStrings);
  const { role, select } = useRoom();
  const make = useReview();
  const mayTakeBack = useMayTakeBack(message);
  const mayMark = role !== "view" && !message.withdrawn && !message.redacted;
  const [part, setPart] = useState<string>();
  // A review that waited for the room to load would be lost with the page.
  const ready = useView((snapshot) => snapshot.ready);
  if (!ready || (!mayMark && !mayTakeBack)) return null;

  // Pressing the button may clear the selected text, so it is read first.
  function beforeOpening({ currentTarget, target }: SyntheticEvent): void {
    if (!currentTarget.contains(target as Node)) return;
    const selection = getSelection();
    const inMessage =
      selection?.rangeCount && selection.getRangeAt(0).intersectsNode(currentTarget.closest("article")!);
    setPart(inMessage ? asWritten(selection.toString(), message.text) : undefined);
    // A selected message keeps its menu when the pointer leaves its row.
    select({ message: message.id });
  }

  return (
    <span className="flex" onPointerDownCapture={beforeOpening} onKeyDownCapture={beforeOpening}>
      <Menu button={<IconButton icon={Ellipsis} size="sm" label={more} />}>
        {mayMark && (
          <>
            <p aria-hidden className="line-clamp-3 max-w-64 px-2.5 pt-1.5 pb-1 text-xs wrap-anywhere text-muted">
              {t.markAs(part && (part.length > 60 ? `${part.slice(0, 60)}…` : part))}
            </p>
            {MARK_KINDS.map((type) => (
              <MenuItem
                key={type}
                icon={ICONS[type]}
                onSelect={() => void make({ action: "mark", message: message.id, type, text: part })}
              >
                {kinds[type]}
              </MenuItem>
            ))}
          </>
        )}
        {mayMark && mayTakeBack && <MenuSeparator />}
        <MessageMenuItems message={message} />
      </Menu>
    </span>
  );
}

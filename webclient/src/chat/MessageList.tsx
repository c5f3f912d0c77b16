import { ArrowDown } from "lucide-react";
import {
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  useCallback,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { useStrings } from "../i18n";
import { useRoom, useSelection, useView } from "../room/useRoom";
import { Button } from "../ui";
import { MessageRow } from "./MessageRow";
import { strings } from "./strings";

const NEAR_END_PX = 40;
const PAST_THE_END_PX = 1e9;

export interface MessageListHandle {
  /** Scrolls to a message and marks it. */
  reveal: (message: string) => void;
  /** Scrolls to the end, and stays there as messages come. */
  follow: () => void;
}

interface MessageListProps {
  ref: Ref<MessageListHandle>;
  query: string;
  onReply?: (message: string) => void;
}

/** The chat, of which only what is in view is drawn. It follows new messages unless the person has scrolled back. */
export function MessageList({ ref, query, onReply }: MessageListProps): ReactNode {
  const t = useStrings(strings);
  const { view, select } = useRoom();
  const messages = useView((snapshot) => snapshot.messages);
  const selected = useSelection().message;
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const [revealed, setRevealed] = useState<string>();
  /** How many messages there were when the person scrolled back. Unset while following. */
  const [leftAt, setLeftAt] = useState<number>();
  const following = useRef(true);
  /** The first message in view, and how far it is scrolled past. */
  const anchor = useRef<{ id: string; turn: number; past: number }>(undefined);
  const last = useRef({ top: 0, size: 0 });

  const setFollowing = useCallback(
    (follow: boolean) => {
      following.current = follow;
      setLeftAt((count) => (follow ? undefined : (count ?? view.getSnapshot().messages.length)));
    },
    [view],
  );
  const toEnd = useCallback(() => {
    if (following.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, []);
  const follow = useCallback(() => {
    // The list repeats its last scroll while it measures rows, so a jump to a message must be replaced by another.
    if (!following.current) list.current?.scrollTo(PAST_THE_END_PX);
    setFollowing(true);
    setRevealed(undefined);
    toEnd();
  }, [setFollowing, toEnd]);
  const scrollTo = useCallback(
    (id: string, align: "center" | "nearest") => {
      const message = view.getSnapshot().messageById.get(id);
      if (!message || !list.current) return;
      const { scrollSize, viewportSize } = list.current;
      // A message in the last screenful is in view at the end.
      if (list.current.getItemOffset(message.turn - 1) < scrollSize - viewportSize) setFollowing(false);
      list.current.scrollToIndex(message.turn - 1, { align });
    },
    [view, setFollowing],
  );
  const reveal = useCallback(
    (id: string) => {
      setRevealed(id);
      scrollTo(id, "center");
    },
    [scrollTo],
  );
  useImperativeHandle(ref, () => ({ reveal, follow }), [reveal, follow]);

  // Rows are measured after they are drawn, and the composer grows: both move the end.
  useLayoutEffect(() => {
    const observer = new ResizeObserver(toEnd);
    for (const element of [scroller.current, scroller.current?.firstElementChild])
      if (element) observer.observe(element);
    return () => observer.disconnect();
  }, [toEnd]);

  // A message written offline can arrive above the one being read, which must not move.
  useLayoutEffect(() => {
    const held = anchor.current;
    const turn = held && view.getSnapshot().messageById.get(held.id)?.turn;
    if (following.current) toEnd();
    else if (held && turn && turn !== held.turn) {
      held.turn = turn;
      list.current?.scrollToIndex(turn - 1, { align: "start", offset: held.past });
    }
  }, [messages, view, toEnd]);

  function scrolled(offset: number): void {
    const element = scroller.current;
    if (!element?.clientHeight || !list.current) return;
    // The list's own offset may date from before its rows were last measured, so it cannot be set against this size.
    const [top, size] = [element.scrollTop, element.scrollHeight - element.clientHeight];
    if (size - top < NEAR_END_PX) setFollowing(true);
    // Measuring rows moves the top too, but no further than it changes the size.
    else if (last.current.top - top > Math.max(0, last.current.size - size) + 1) setFollowing(false);
    last.current = { top, size };
    const index = list.current.findItemIndex(offset);
    const first = messages[index];
    anchor.current = first && { id: first.id, turn: first.turn, past: offset - list.current.getItemOffset(index) };
  }

  function press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const at = (view.getSnapshot().messageById.get(selected ?? "")?.turn ?? messages.length + 1) - 1;
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: messages.length - 1 }[event.key];
    const next = to === undefined ? undefined : messages[to];
    if (next) {
      // The focused row may be scrolled out of existence.
      scroller.current?.focus();
      select({ message: next.id });
      scrollTo(next.id, "nearest");
    } else if (event.key === "r" && selected) onReply?.(selected);
    else if (event.key === "Escape") select({});
    else return;
    event.preventDefault();
  }

  const unseen = leftAt === undefined ? 0 : messages.length - leftAt;
  return (
    <>
      <div
        ref={scroller}
        role="log"
        aria-label={t.chat}
        aria-live={leftAt === undefined ? "polite" : "off"}
        tabIndex={0}
        onKeyDown={press}
        className="h-full overflow-y-auto overscroll-contain -outline-offset-2 contain-strict [overflow-anchor:none]"
      >
        <Virtualizer ref={list} data={messages} onScroll={scrolled} bufferSize={300}>
          {(message, index) => (
            <MessageRow
              key={message.id}
              message={message}
              previous={messages[index - 1]}
              selected={message.id === selected}
              revealed={message.id === revealed}
              query={query}
              onReply={onReply}
              onReveal={reveal}
            />
          )}
        </Virtualizer>
      </div>
      {leftAt !== undefined && (
        <Button
          size="sm"
          variant={unseen > 0 ? "primary" : "secondary"}
          icon={ArrowDown}
          onClick={follow}
          className="absolute bottom-2 left-1/2 -translate-x-1/2 rounded-full! shadow-float"
        >
          {unseen > 0 ? t.unseen(unseen) : t.latest}
        </Button>
      )}
    </>
  );
}

import { ArrowDown, History } from "lucide-react";
import {
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  useCallback,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { useStrings } from "../i18n";
import { useRoom, useSelection, useView } from "../room/useRoom";
import { Button } from "../ui";
import { markRead } from "./bookmark";
import { MessageRow } from "./MessageRow";
import { strings } from "./strings";
import type { Absence } from "./useAbsence";
import { useInserted } from "./useInserted";
import { useRows } from "./useRows";

const NEAR_END_PX = 40;
const PAST_THE_END_PX = 1e9;
/** Whether the unread messages fit in the view is known only once the last rows have been measured. */
const MEASURED_AFTER_MS = 100;

/** About as many rows as a screen holds. */
const SCREENFUL = 20;

/** The places of the last rows. They stay drawn while the list follows, so it never shows a blank frame as it finds its end. */
function lastScreenful(rows: number): number[] {
  return Array.from({ length: Math.min(rows, SCREENFUL) }, (_, fromEnd) => rows - 1 - fromEnd);
}

export interface MessageListHandle {
  /** Scrolls to a message and marks it. */
  reveal: (message: string) => void;
  /** Scrolls to the end, and stays there as messages come. */
  follow: () => void;
  /** Takes the keyboard's focus. */
  focus: () => void;
}

interface MessageListProps {
  ref: Ref<MessageListHandle>;
  query: string;
  absence?: Absence;
  onReply?: (message: string) => void;
}

/** The chat, of which only what is in view is drawn. It follows new messages unless the person has scrolled back. */
export function MessageList({ ref, query, absence, onReply }: MessageListProps): ReactNode {
  const t = useStrings(strings);
  const { id: room, me, view, select } = useRoom();
  const messages = useView((snapshot) => snapshot.messages);
  const { rows, keyOf, historyArrived } = useRows(messages);
  const selected = useSelection().message;
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const inserted = useInserted(messages);
  /** It is a new object each time that a message is revealed. */
  const [revealed, setRevealed] = useState<{ message: string }>();
  /** True from when a message is revealed until its row has been drawn. */
  const revealing = useRef(false);
  /** The message that was last when the person scrolled back. It is unset while the list follows new messages. */
  const [leftAt, setLeftAt] = useState<string>();
  const unseenBelow = useView(
    ({ messages, messageById }) =>
      messages.slice(messageById.get(leftAt ?? "")?.turn ?? messages.length).filter(({ author }) => author !== me)
        .length,
  );
  const following = useRef(true);
  /** The first row in view, its place, how far it is scrolled past, and the last turn in view. */
  const anchor = useRef<{ key: string; index: number; past: number; lastTurn: number }>(undefined);
  const last = useRef({ top: 0, size: 0 });
  /** True while the list is about to move to the first unread message. What is in view until then has not been read. */
  const landing = useRef(false);

  const setFollowing = useCallback(
    (follow: boolean) => {
      following.current = follow;
      setLeftAt((id) => (follow ? undefined : (id ?? view.getSnapshot().messages.at(-1)?.id)));
    },
    [view],
  );
  const noteRead = useCallback(() => {
    if (landing.current || !scroller.current?.clientHeight) return;
    const snapshot = view.getSnapshot();
    markRead(room, snapshot, following.current ? snapshot.messages.length : (anchor.current?.lastTurn ?? 0));
  }, [room, view]);
  const toEnd = useCallback(() => {
    if (!following.current) return;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
    noteRead();
  }, [noteRead]);
  const follow = useCallback(() => {
    // The list repeats its last scroll while it measures rows, so a jump to a message must be replaced by another.
    if (!following.current) list.current?.scrollTo(PAST_THE_END_PX);
    setFollowing(true);
    setRevealed(undefined);
    toEnd();
  }, [setFollowing, toEnd]);
  const scrollTo = useCallback(
    (id: string, align: "start" | "center" | "nearest") => {
      const message = view.getSnapshot().messageById.get(id);
      if (!message?.turn || !list.current) return;
      const { scrollSize, viewportSize } = list.current;
      // A message in the last screenful is in view at the end.
      if (list.current.getItemOffset(message.turn - 1) < scrollSize - viewportSize) setFollowing(false);
      list.current.scrollToIndex(message.turn - 1, { align });
    },
    [view, setFollowing],
  );
  const reveal = useCallback(
    (id: string) => {
      setRevealed({ message: id });
      revealing.current = true;
      scrollTo(id, "center");
    },
    [scrollTo],
  );
  // The middle of a very tall message says little, so its first match, or else its start, is brought into view.
  const revealedRowDrawn = useCallback((row: HTMLElement, turn: number) => {
    const height = list.current?.viewportSize ?? 0;
    if (revealing.current && row.offsetHeight > height) {
      const depth = (row.querySelector("mark") ?? row).getBoundingClientRect().top - row.getBoundingClientRect().top;
      list.current?.scrollToIndex(turn - 1, { align: "start", offset: Math.max(0, depth - height / 2) });
    }
    revealing.current = false;
  }, []);
  useImperativeHandle(ref, () => ({ reveal, follow, focus: () => scroller.current?.focus() }), [reveal, follow]);

  // A returning reader lands on the first unread message, unless they had scrolled back.
  useLayoutEffect(() => {
    landing.current = !!absence && following.current;
    if (!absence || !landing.current) return;
    const timer = setTimeout(() => {
      landing.current = false;
      if (following.current && scroller.current?.clientHeight) scrollTo(absence.first, "start");
      toEnd();
    }, MEASURED_AFTER_MS);
    return () => clearTimeout(timer);
  }, [absence, scrollTo, toEnd]);

  // Rows are measured after they are drawn, and the composer grows: both move the end.
  useLayoutEffect(() => {
    const observer = new ResizeObserver(toEnd);
    for (const element of [scroller.current, scroller.current?.firstElementChild])
      if (element) observer.observe(element);
    return () => observer.disconnect();
  }, [toEnd]);

  // A new width, as when a phone is turned, wraps every row anew.
  // A search result that was in view stays in view, or else the first message does.
  const keepPlace = useEffectEvent(() => {
    const held = anchor.current;
    if (following.current || !held) return;
    const turn = view.getSnapshot().messageById.get(revealed?.message ?? "")?.turn ?? 0;
    if (turn > held.index + 1 && turn <= held.lastTurn) list.current?.scrollToIndex(turn - 1, { align: "center" });
    else list.current?.scrollToIndex(held.index, { align: "start", offset: held.past });
  });
  useLayoutEffect(() => {
    let width = 0;
    const observer = new ResizeObserver(() => {
      const now = scroller.current?.clientWidth;
      if (!now || now === width) return;
      width = now;
      keepPlace();
    });
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  // The room's history, or a message written offline, can arrive above the row being read, which must not move.
  useLayoutEffect(() => {
    const held = anchor.current;
    if (following.current || !held) return toEnd();
    const index = rows.findLastIndex((row) => keyOf(row) === held.key);
    if (index < 0 || index === held.index) return;
    held.index = index;
    list.current?.scrollToIndex(index, { align: "start", offset: held.past });
  }, [rows, keyOf, toEnd]);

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
    const first = rows[index];
    const lastTurn = list.current.findItemIndex(offset + element.clientHeight) + 1;
    anchor.current = first && {
      key: keyOf(first),
      index,
      lastTurn,
      past: offset - list.current.getItemOffset(index),
    };
    noteRead();
  }

  function press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // A message's menu has keys of its own.
    if (event.defaultPrevented || (event.target as Element).closest("[role=menu]")) return;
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

  const firstInserted = inserted.unseen[0];
  return (
    <>
      <div
        ref={scroller}
        role="log"
        aria-label={t.chat}
        aria-live={leftAt === undefined ? "polite" : "off"}
        tabIndex={0}
        onKeyDown={press}
        // The list turns the pointer off while it scrolls, which would restyle every row twice for each new message.
        className="*:pointer-events-auto! h-full overflow-y-auto overscroll-contain -outline-offset-2 contain-strict [overflow-anchor:none]"
      >
        <Virtualizer
          ref={list}
          data={rows}
          shift={historyArrived}
          keepMounted={leftAt === undefined ? lastScreenful(rows.length) : undefined}
          onScroll={scrolled}
          bufferSize={300}
        >
          {(message, index) => (
            <MessageRow
              key={keyOf(message)}
              message={message}
              previous={rows[index - 1]}
              queued={index >= messages.length}
              selected={message.id === selected}
              revealed={message.id === revealed?.message ? revealed : undefined}
              query={query}
              absence={message.id === absence?.first ? absence : undefined}
              onReply={onReply}
              onReveal={reveal}
              onRevealed={revealedRowDrawn}
              onSeen={inserted.unseen.includes(message.id) ? inserted.markSeen : undefined}
            />
          )}
        </Virtualizer>
      </div>
      {firstInserted && (
        <Button
          size="sm"
          variant="primary"
          icon={History}
          onClick={() => reveal(firstInserted)}
          // The delay hides it where the message arrives in view.
          className="absolute top-2 left-1/2 -translate-x-1/2 rounded-full! shadow-float transition-opacity delay-200 starting:opacity-0"
        >
          {t.inserted(inserted.unseen.length)}
        </Button>
      )}
      {leftAt !== undefined && (
        <Button
          size="sm"
          variant={unseenBelow > 0 ? "primary" : "secondary"}
          icon={ArrowDown}
          onClick={follow}
          className="absolute bottom-2 left-1/2 -translate-x-1/2 rounded-full! shadow-float"
        >
          {unseenBelow > 0 ? t.unseen(unseenBelow) : t.latest}
        </Button>
      )}
    </>
  );
}

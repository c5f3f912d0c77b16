import { clsx } from "clsx";
import { Check, CheckCheck, CircleAlert, Clock3, CornerUpLeft, Reply, TriangleAlert, Waypoints } from "lucide-react";
import { memo, type ReactNode, useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { itemsOf, type Message } from "../core";
import { useLocale, useStrings } from "../i18n";
import { Verified } from "../people/Verified";
import { useRoom, useView } from "../room/useRoom";
import { useSession } from "../room/useSession";
import { isHeld } from "../sync/outbox";
import { Avatar, Badge, IconButton, memberColor } from "../ui";
import { Marks } from "./Marks";
import { MessageMenu } from "./MessageMenu";
import { MessageText } from "./MessageText";
import { Quote, useMemberName } from "./Quote";
import { strings } from "./strings";
import { UnreadDivider } from "./UnreadDivider";
import type { Absence } from "./useAbsence";

const SAME_RUN_MS = 5 * 60_000;

/** A transcript may give no date, and a peer may give an absurd one. */
function sentDate(message?: Message): Date | undefined {
  const date = new Date(message?.sentAt ?? 0);
  return date.getTime() > 0 ? date : undefined;
}

const formats = new Map<string | undefined, Record<"day" | "time", Intl.DateTimeFormat>>();

/** Making a format takes longer than drawing a row. */
function formatsFor(locale: string | undefined): Record<"day" | "time", Intl.DateTimeFormat> {
  const made = formats.get(locale) ?? {
    day: new Intl.DateTimeFormat(locale, { dateStyle: "full" }),
    time: new Intl.DateTimeFormat(locale, { timeStyle: "short" }),
  };
  formats.set(locale, made);
  return made;
}

interface MessageRowProps {
  message: Message;
  previous?: Message;
  /** True for a message that is still in the queue, and so cannot be selected or answered. */
  queued: boolean;
  selected: boolean;
  /** This is set, to a new object each time, on the message that a search or a quote has led to. */
  revealed?: object;
  query: string;
  /** This is set on the first unread message. */
  absence?: Absence;
  onReply?: (message: string) => void;
  onReveal: (message: string) => void;
  onRevealed: (row: HTMLElement, turn: number) => void;
  /** If this is set, it is called when the row comes into view. */
  onSeen?: (message: string) => void;
}

export const MessageRow = memo(function MessageRow(props: MessageRowProps): ReactNode {
  const { message, previous, queued, selected, revealed, query, absence, onReveal, onRevealed, onSeen } = props;
  const { id, turn, author, replyTo } = message;
  const t = useStrings(strings);
  const locale = useLocale();
  const { select } = useRoom();
  const name = useMemberName(author);
  const state = useDelivery(message, queued);
  const row = useRef<HTMLElement>(null);
  const [hovered, setHovered] = useState(false);
  const date = sentDate(message);
  const newDay = date && date.toDateString() !== sentDate(previous)?.toDateString();
  const startsRun =
    newDay || !!absence || !!replyTo || previous?.author !== author || message.sentAt - previous.sentAt > SAME_RUN_MS;

  // The arrow keys move the selection, and a screen reader follows the focus.
  useEffect(() => {
    if (selected && document.activeElement === row.current?.closest("[role=log]"))
      row.current?.focus({ preventScroll: true });
  }, [selected]);
  useEffect(() => {
    if (revealed && row.current) onRevealed(row.current, turn);
  }, [revealed, turn, onRevealed]);
  useEffect(() => {
    if (!onSeen || !row.current) return;
    const observer = new IntersectionObserver((changes) => changes.at(-1)?.isIntersecting && onSeen(id));
    observer.observe(row.current);
    return () => observer.disconnect();
  }, [id, onSeen]);

  return (
    <div className={clsx(startsRun && "pt-2")}>
      {absence && <UnreadDivider absence={absence} />}
      {newDay && (
        <p className="flex items-center gap-3 px-4 pt-1 pb-2 text-xs font-medium text-muted before:grow before:border-t before:border-line after:grow after:border-t after:border-line">
          {formatsFor(locale).day.format(date)}
        </p>
      )}
      <article
        ref={row}
        tabIndex={-1}
        aria-current={selected || !!revealed || undefined}
        onPointerEnter={({ pointerType }) => setHovered(pointerType === "mouse")}
        onPointerLeave={() => setHovered(false)}
        onClick={({ target }) => {
          if (!queued && !(target as Element).closest("a, button, [role=menu]") && getSelection()?.type !== "Range")
            select(selected ? {} : { message: id });
        }}
        className={clsx(
          "relative flex gap-2.5 py-1 pr-3 pl-4 outline-none",
          selected ? "bg-accent-soft" : revealed ? "bg-warn-soft" : "hover:bg-canvas",
        )}
      >
        <div className="w-8 shrink-0 pt-0.5">{startsRun && <Avatar member={author} name={name} />}</div>
        <div className="min-w-0 grow">
          <p className={startsRun ? "flex items-baseline gap-2" : "sr-only"}>
            <bdi className="truncate font-semibold" style={{ color: memberColor(author) }}>
              {name}
            </bdi>
            <Verified member={author} />
            {date && (
              <time dateTime={date.toISOString()} className="shrink-0 text-xs text-muted">
                {formatsFor(locale).time.format(date)}
              </time>
            )}
          </p>
          {replyTo && (
            <button
              type="button"
              tabIndex={selected ? 0 : -1}
              onClick={() => onReveal(replyTo)}
              className="flex h-6 max-w-full items-center gap-1 text-xs hover:underline"
            >
              <CornerUpLeft aria-hidden size={12} className="shrink-0 text-muted" />
              <Quote message={replyTo} />
            </button>
          )}
          <div className="flex items-end gap-2">
            <MessageText message={message} query={query} tabbable={selected} />
            <Marks message={id} />
            {state ? <Delivery state={state} /> : <span className="w-3.5 shrink-0" />}
          </div>
          {/* A touch screen has no tooltips. */}
          {selected && state && (
            <p aria-hidden className="text-xs text-muted pointer-fine:hidden">
              {t.states[state]}
            </p>
          )}
          {message.late && <Badge tone="warn">{t.late}</Badge>}
        </div>
        {(hovered || selected) && !queued && <Actions {...props} />}
      </article>
    </div>
  );
});

const STATES = {
  held: [CircleAlert, "text-danger"],
  unsent: [Clock3, "text-warn"],
  unread: [Check, "text-line-strong"],
  provisional: [CheckCheck, "text-line-strong"],
  read: [CheckCheck, "text-accent"],
  failed: [TriangleAlert, "text-warn"],
} as const;

/** How far a message has got: this device, the server's disk, the agent. The last two are not known while the room loads. */
function useDelivery(message: Message, queued: boolean): keyof typeof STATES | undefined {
  const unsent = useStore(useSession().outbox.store, (entries) => entries.get(message.id));
  const ready = useView((snapshot) => snapshot.ready);
  if (unsent || queued) return unsent && isHeld(unsent) ? "held" : "unsent";
  return ready ? message.state : undefined;
}

function Delivery({ state }: { state: keyof typeof STATES }): ReactNode {
  const t = useStrings(strings);
  const [Icon, color] = STATES[state];
  return (
    <span
      role="img"
      data-state={state}
      aria-label={t.states[state]}
      title={t.states[state]}
      className={clsx("mb-0.5 shrink-0", color)}
    >
      <Icon aria-hidden size={14} />
    </span>
  );
}

function Actions({ message, onReply }: MessageRowProps): ReactNode {
  const t = useStrings(strings);
  const { select, showPicture } = useRoom();
  const items = useView((snapshot) => itemsOf(snapshot, message.id).length);
  function show(): void {
    select({ message: message.id });
    showPicture();
  }
  return (
    <div className="absolute -top-2 right-8 flex rounded-lg border bg-raised shadow-card empty:hidden">
      {items > 0 && <IconButton icon={Waypoints} size="sm" label={t.showItems(items)} onClick={show} />}
      {onReply && <IconButton icon={Reply} size="sm" label={t.reply} onClick={() => onReply(message.id)} />}
      <MessageMenu message={message} />
    </div>
  );
}

import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useAccess } from "../access";
import { strings as appStrings } from "../app/strings";
import { useLocale, useStrings } from "../i18n";
import { useRooms } from "../rooms";
import { useWorkingKey } from "../serverKey";
import { Badge, type Tone } from "../ui";
import type { Decision, DecisionStatus, OpenAction } from "./client";
import { strings } from "./strings";

const TONES: Record<DecisionStatus, Tone> = { proposed: "warn", accepted: "good", superseded: "neutral" };

export function StatusBadge({ status }: { status: DecisionStatus }): ReactNode {
  return <Badge tone={TONES[status]}>{useStrings(strings).statuses[status]}</Badge>;
}

/** The address of an item in its room, if this browser has a link to the room, or the server key that it can offer there. */
export function useWayIn(room: string, item: string): string | undefined {
  const known = useRooms(({ rooms }) => rooms[room]);
  const [access, key] = [useAccess(known), useWorkingKey()];
  return (access && !known?.ended) || key ? `/r/${room}?item=${encodeURIComponent(item)}` : undefined;
}

/** Days are in UTC, as they are in the record and in the log's filters. */
function Day({ date }: { date: number }): ReactNode {
  const locale = useLocale();
  return (
    date !== 0 && <span>{new Date(date).toLocaleDateString(locale, { dateStyle: "medium", timeZone: "UTC" })}</span>
  );
}

function RoomTitle({ room, id, roomTitle, listed }: Decision | OpenAction): ReactNode {
  const t = useStrings(strings);
  const { untitled } = useStrings(appStrings);
  const wayIn = useWayIn(room, id);
  const title = <bdi>{roomTitle || untitled}</bdi>;
  return (
    <>
      <span className="flex min-w-0 items-center gap-1">
        <MessagesSquare aria-hidden size={13} className="shrink-0" />
        {wayIn ? (
          <Link href={wayIn} className="truncate py-1 text-accent underline-offset-2 hover:underline">
            {title}
          </Link>
        ) : (
          <span className="truncate">{title}</span>
        )}
      </span>
      {!listed && <Badge>{t.unlisted}</Badge>}
    </>
  );
}

const FACTS = "mt-1 flex min-h-6 flex-wrap items-center gap-x-3 gap-y-0.5 text-xs text-muted";
const LINE = "border-t px-3 py-3 wrap-anywhere";

/** A decision's status, date, deciders and room. */
export function DecisionFacts({ decision }: { decision: Decision }): ReactNode {
  const t = useStrings(strings);
  const { status, date, deciders, proposedBy, awaited, due } = decision;
  const proposer = decision.assistant ? t.byAssistant : proposedBy && t.proposedBy(proposedBy);
  const waiting = status === "proposed" && !!awaited?.length;
  return (
    <p className={FACTS}>
      <StatusBadge status={status} />
      <Day date={date} />
      <bdi className="empty:hidden">{deciders?.length ? t.deciders(deciders.join(", ")) : proposer}</bdi>
      {waiting && <bdi className="text-warn">{t.awaited(awaited.join(", "))}</bdi>}
      {waiting && due && <bdi className="text-warn">{t.due(due)}</bdi>}
      <RoomTitle {...decision} />
    </p>
  );
}

export function DecisionLine({ decision }: { decision: Decision }): ReactNode {
  const t = useStrings(strings);
  const { path, name, context, options } = decision;
  return (
    <li className={LINE}>
      <Link
        href={path}
        dir="auto"
        className="line-clamp-3 min-h-6 text-[15px] font-medium hover:text-accent hover:underline"
      >
        {name}
      </Link>
      {context && <bdi className="line-clamp-2 text-muted">{context}</bdi>}
      {!!options?.length && (
        <bdi className="mt-0.5 line-clamp-1 text-xs text-muted">{t.options(options.join(" · "))}</bdi>
      )}
      <DecisionFacts decision={decision} />
    </li>
  );
}

export function ActionLine({ action }: { action: OpenAction }): ReactNode {
  const t = useStrings(strings);
  return (
    <li className={LINE}>
      <bdi className="block text-[15px] font-medium">{action.text}</bdi>
      <p className={FACTS}>
        <Badge tone={action.owner ? "accent" : "neutral"}>
          <bdi>{action.owner || t.noOwner}</bdi>
        </Badge>
        {action.due && <bdi className="text-warn">{t.due(action.due)}</bdi>}
        {action.assistant && <span>{t.byAssistant}</span>}
        <Day date={action.date} />
        <RoomTitle {...action} />
      </p>
    </li>
  );
}

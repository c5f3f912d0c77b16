import { Bot, Check, CheckCheck, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { GraphEdge, GraphNode, Source } from "../core";
import { vocabulary } from "../graph/vocabulary";
import { useLocale, useStrings } from "../i18n";
import { useRoom, useView } from "../room/useRoom";
import { Badge, memberColor } from "../ui";
import { strings } from "./strings";

export function Author({ member, quiet }: { member: string; quiet?: boolean }): ReactNode {
  const words = useStrings(vocabulary);
  const name = useView((snapshot) => snapshot.members.get(member)?.name);
  return (
    <bdi
      className={quiet ? "wrap-anywhere text-muted" : "font-semibold wrap-anywhere"}
      style={quiet ? undefined : { color: memberColor(member) }}
    >
      {name || words.someone}
    </bdi>
  );
}

export function Time({ at }: { at: number }): ReactNode {
  const locale = useLocale();
  const date = new Date(at);
  if (!(date.getTime() > 0)) return null;
  return (
    <time dateTime={date.toISOString()}>
      {date.toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" })}
    </time>
  );
}

/** Someone's words, with the way to the message that they are from. */
export function Quote({ source }: { source: Source }): ReactNode {
  const t = useStrings(strings);
  const room = useRoom();
  const message = useView((snapshot) => snapshot.messageById.get(source.message ?? ""));
  return (
    <figure className="border-l-2 pl-3" style={{ borderColor: memberColor(source.author) }}>
      <blockquote dir="auto" className="wrap-anywhere whitespace-pre-line">
        {source.quote}
      </blockquote>
      <figcaption className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
        <Author member={source.author} />
        {source.review && <span>{t.addedByHand}</span>}
        {source.merged && <span>{t.fromMerged}</span>}
        {message && (
          <button
            type="button"
            aria-label={t.showInChat(message.turn)}
            onClick={() => room.jumpToMessage(message.id)}
            className="min-h-6 rounded underline underline-offset-2 hover:text-accent"
          >
            {t.turn(message.turn)}
          </button>
        )}
      </figcaption>
    </figure>
  );
}

/** What people and second looks have made of an item. Only a decision says that it is merely proposed. */
export function StatusBadges({ item }: { item: GraphNode | GraphEdge }): ReactNode {
  const t = useStrings(strings);
  const words = useStrings(vocabulary);
  const objections = ("objections" in item && item.objections?.length) || 0;
  const styles = {
    proposed: { tone: "neutral" },
    confirmed: { tone: "good", icon: Check },
    accepted: { tone: "good", icon: CheckCheck },
    rejected: { tone: "danger" },
    superseded: { tone: "warn" },
  } as const;
  return (
    <>
      {(item.status !== "proposed" || (item.type === "Decision" && !item.assistant)) && (
        <Badge {...styles[item.status]}>{words.status[item.status]}</Badge>
      )}
      {objections > 0 && (
        <Badge tone="danger" icon={TriangleAlert}>
          {words.objections(objections)}
        </Badge>
      )}
      {"open" in item && item.open && !item.aside && <Badge tone="accent">{t.open}</Badge>}
      {"from" in item && <EndedBadge edge={item} />}
      {item.aside && <Badge>{t.aside}</Badge>}
      {item.assistant && <Badge icon={Bot}>{t.byAssistant}</Badge>}
      {item.provisional && <Badge>{words.provisional}</Badge>}
    </>
  );
}

/** Says that a second look has found a contradiction to be over. */
export function EndedBadge({ edge }: { edge: GraphEdge }): ReactNode {
  const t = useStrings(strings);
  const ended = edge.type === "CONTRADICTS" && !edge.stands && !edge.aside && edge.status !== "rejected";
  return ended && <Badge>{edge.withdrawn ? t.withdrawn : t.ended}</Badge>;
}

import { clsx } from "clsx";
import {
  ChevronRight,
  CornerDownRight,
  type LucideIcon,
  Signpost,
  Square,
  SquareCheck,
  ThumbsDown,
  ThumbsUp,
} from "lucide-react";
import type { ReactNode } from "react";
import type { EdgeType, OutlineRole, Task } from "../core";
import { NodeIcon } from "../graph/symbols";
import { vocabulary } from "../graph/vocabulary";
import { useStrings } from "../i18n";
import { Author, StatusBadges } from "../reviews";
import { useView } from "../room/useRoom";
import { strings as topicStrings } from "../topics/strings";
import { useTaskNote } from "../topics/TaskLine";
import { Badge } from "../ui";
import type { Row } from "./rows";
import { strings } from "./strings";

/** These roles take the colour of the edge that they stand for. The rest look like their node. */
const ROLES: Partial<Record<OutlineRole, { icon: LucideIcon; edge: EdgeType }>> = {
  option: { icon: Signpost, edge: "ANSWERS" },
  for: { icon: ThumbsUp, edge: "SUPPORTS" },
  against: { icon: ThumbsDown, edge: "CONTRADICTS" },
  detail: { icon: CornerDownRight, edge: "ELABORATES" },
};

/** Deeper lines are indented no further, or a phone would have no room for their words. */
const DEEPEST_INDENT = 6;

interface OutlineRowProps {
  id: string;
  row: Row;
  current: boolean;
  marked: boolean;
  onOpen: () => void;
  onToggle: () => void;
}

export function OutlineRow({ id, row, current, marked, onOpen, onToggle }: OutlineRowProps): ReactNode {
  const { task, heading } = row.item;
  return (
    <div
      id={id}
      role="treeitem"
      aria-level={row.level}
      aria-posinset={row.position}
      aria-setsize={row.siblings}
      aria-expanded={row.expanded}
      aria-selected={marked}
      onClick={onOpen}
      className={clsx("flex max-w-3xl cursor-pointer px-2", row.level === 1 && "pt-2")}
    >
      {Array.from({ length: Math.min(row.level - 1, DEEPEST_INDENT) }, (_, level) => (
        <span key={level} className="ml-3 w-1 shrink-0 border-l sm:w-3" />
      ))}
      <div
        className={clsx(
          "flex min-w-0 grow items-start rounded-lg pr-2",
          marked ? "bg-accent-soft" : "hover:bg-sunken",
          current && "-outline-offset-2 outline-accent group-focus-visible:outline-2",
        )}
      >
        <span
          aria-hidden
          className="grid h-9 w-6.5 shrink-0 place-items-center text-muted"
          onClick={(event) => {
            if (row.expanded === undefined) return;
            event.stopPropagation();
            onToggle();
          }}
        >
          {row.expanded !== undefined && <ChevronRight size={16} className={clsx(row.expanded && "rotate-90")} />}
        </span>
        {heading ? <Heading row={row} {...heading} /> : task ? <TaskWords task={task} /> : <NodeWords row={row} />}
      </div>
    </div>
  );
}

function Heading({ row, title, note }: { row: Row; title: string; note?: string }): ReactNode {
  return (
    <p className="min-w-0 py-2 wrap-anywhere">
      <bdi className={row.item.closed ? "text-muted" : "font-semibold"}>{title}</bdi>{" "}
      {note && <span className="ml-1 text-xs text-muted">{note}</span>}
    </p>
  );
}

function TaskWords({ task }: { task: Task }): ReactNode {
  const t = useStrings(topicStrings);
  const note = useTaskNote();
  const Icon = task.done ? SquareCheck : Square;
  return (
    <>
      <Icon aria-hidden className="mt-2.5 mr-2 size-4 shrink-0 text-muted" />
      <div className="min-w-0 py-2 wrap-anywhere">
        <p>
          <bdi>{task.text}</bdi>
        </p>
        <p className="text-xs text-muted">
          <span className="mr-1 font-medium">{t.task}</span> {note(task)}
        </p>
      </div>
    </>
  );
}

function NodeWords({ row }: { row: Row }): ReactNode {
  const t = useStrings(strings);
  const words = useStrings(vocabulary);
  const node = useView((snapshot) => snapshot.nodes.get(row.item.id));
  const ended = useView(
    (snapshot) => row.item.role === "against" && !!row.item.edge && !snapshot.edges.get(row.item.edge)?.stands,
  );
  if (!node) return null;
  const { role, edge } = row.item;
  const repeat = row.item.repeat && edge !== undefined;
  const look = ROLES[role];

  const type = words.node[node.type];
  const kind = role === "root" ? [type] : [...new Set([t.role[role], ...(node.type === "Claim" ? [] : [type])])];

  return (
    <>
      {look ? (
        <look.icon aria-hidden data-type={look.edge} className="mt-2.5 mr-2 size-4 shrink-0" />
      ) : (
        <NodeIcon type={node.type} className="mt-2.5 mr-2 size-4" />
      )}
      <div className="min-w-0 py-2">
        <p
          className={clsx(
            "wrap-anywhere",
            (node.type === "Decision" ||
              (role === "root" && (row.expanded !== undefined || node.type === "Question"))) &&
              "font-semibold",
            (node.provisional || repeat) && "text-muted",
            node.status === "superseded" && "line-through",
          )}
        >
          <bdi>{node.name}</bdi>
        </p>
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs">
          <span data-type={look?.edge ?? node.type} className="font-medium">
            {kind.join(" · ")}
          </span>{" "}
          {node.proposedBy && <Author member={node.proposedBy} quiet />} <StatusBadges item={node} />
          {ended && <Badge>{t.ended}</Badge>}
          {repeat && <Badge>{t.repeat}</Badge>}
        </p>
      </div>
    </>
  );
}

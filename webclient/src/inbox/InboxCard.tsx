import { clsx } from "clsx";
import { Check, type LucideIcon, MessagesSquare, Waypoints } from "lucide-react";
import type { ReactNode } from "react";
import type { GraphNode, Notice } from "../core";
import { useStrings } from "../i18n";
import { Author, EndedBadge, Quote, Time } from "../reviews";
import { Answers, WaitsFor } from "../reviews/SignOff";
import { Standing } from "../reviews/Standing";
import type { OpenDialog } from "../reviews/useItemDialog";
import { useRoom, useView } from "../room/useRoom";
import { TaskLine } from "../topics/TaskLine";
import { Button } from "../ui";
import { strings } from "./strings";
import type { InboxItem } from "./waiting";

/** A longer message is read in the chat. */
const LONGEST_MENTION = 400;

interface InboxCardProps {
  item: InboxItem;
  onRead: () => void;
  onOpen: OpenDialog;
}

export function InboxCard({ item, onRead, onOpen }: InboxCardProps): ReactNode {
  const t = useStrings(strings);
  const room = useRoom();
  const buttons = (icon: LucideIcon, label: string, show: () => void): ReactNode => (
    <div className="flex flex-wrap gap-2">
      <Button
        size="sm"
        icon={icon}
        onClick={() => {
          show();
          onRead();
        }}
      >
        {label}
      </Button>
      {!item.done && room.role !== "view" && (
        <Button size="sm" variant="ghost" icon={Check} onClick={onRead}>
          {t.markRead}
        </Button>
      )}
    </div>
  );
  function contents(): ReactNode {
    if (item.kind === "task") return <TaskLine task={item.task} />;
    if (item.kind === "request") return <Request node={item.node} onOpen={onOpen} />;
    if (item.kind === "notice") {
      return (
        <>
          <Contradiction notice={item.notice} />
          {buttons(Waypoints, t.show, () => room.showItem(item.notice.node))}
        </>
      );
    }
    const { id, author, text, sentAt } = item.message;
    const quote = text.length > LONGEST_MENTION ? `${text.slice(0, LONGEST_MENTION)}…` : text;
    return (
      <>
        <Heading at={sentAt}>
          <Author member={author} /> {t.mentioned}
        </Heading>
        <Quote source={{ message: id, author, quote }} />
        {buttons(MessagesSquare, t.showInChat, () => room.jumpToMessage(id))}
      </>
    );
  }
  return (
    <article className={clsx("flex flex-col gap-3 rounded-xl border p-4", !item.done && "bg-surface shadow-card")}>
      {contents()}
    </article>
  );
}

function Heading({ at, children }: { at?: number; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap items-baseline justify-between gap-x-3">
      <h3 className="min-w-0 font-medium">{children}</h3>
      <span className="text-xs text-muted">{at !== undefined && <Time at={at} />}</span>
    </div>
  );
}

function Contradiction({ notice }: { notice: Notice }): ReactNode {
  const t = useStrings(strings);
  const sentAt = useView((snapshot) => snapshot.messageById.get(notice.theirs.message ?? "")?.sentAt);
  const edge = useView((snapshot) => snapshot.edges.get(notice.edge));
  return (
    <>
      <Heading at={sentAt}>
        <Author member={notice.theirs.author} /> {t.contradicted} {edge && <EndedBadge edge={edge} />}
      </Heading>
      <Quote source={notice.yours} />
      <Quote source={notice.theirs} />
    </>
  );
}

function Request({ node, onOpen }: { node: GraphNode; onOpen: OpenDialog }): ReactNode {
  const t = useStrings(strings);
  const request = useView(({ reviews }) => reviews.findLast(({ id }) => id === node.signOff?.request));
  return (
    <>
      <Heading at={request?.sentAt}>
        <Author member={request?.author ?? ""} /> {t.asks}
      </Heading>
      <div>
        <p dir="auto" className="text-base/snug font-semibold wrap-anywhere">
          {node.name}
        </p>
        <p className="mt-1 text-xs text-muted">{node.status === "accepted" ? t.accepted : <WaitsFor node={node} />}</p>
      </div>
      <Standing node={node} />
      <Answers node={node} onOpen={(dialog) => onOpen(dialog, node.id)} />
    </>
  );
}

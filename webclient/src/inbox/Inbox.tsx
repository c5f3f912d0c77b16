import { clsx } from "clsx";
import { Check, CheckCheck, Inbox as InboxIcon, Waypoints } from "lucide-react";
import type { ReactNode } from "react";
import type { Notice } from "../core";
import { useStrings } from "../i18n";
import { useIsMe } from "../people/members";
import { Author, EndedBadge, List, Quote, Time, useReview } from "../reviews";
import { useRoom, useView } from "../room/useRoom";
import { Button, Empty } from "../ui";
import { strings } from "./strings";

/** This member's notices, newest first. Reading one is a review, so it is read in every tab and after a reload. */
export function Inbox(): ReactNode {
  const t = useStrings(strings);
  const { role } = useRoom();
  const isMe = useIsMe();
  const make = useReview();
  const notices = useView((snapshot) => snapshot.notices)
    .filter(({ member }) => isMe(member))
    .reverse();
  const unread = notices.filter(({ dismissed }) => !dismissed);
  const read = notices.filter(({ dismissed }) => dismissed);

  async function markRead(these: readonly Notice[]): Promise<void> {
    if (role === "view") return;
    for (const { id, dismissed } of these) if (!dismissed) await make({ action: "dismiss", notice: id });
  }

  const group = (title: string, these: Notice[], action?: ReactNode): ReactNode =>
    these.length > 0 && (
      <section aria-label={title} className="mx-auto flex max-w-2xl flex-col gap-2 p-4">
        <div className="flex h-7 items-center justify-between">
          <h2 className="font-semibold">{title}</h2>
          {action}
        </div>
        <List items={these} first={20}>
          {(notice) => <NoticeCard key={notice.id} notice={notice} onRead={() => void markRead([notice])} />}
        </List>
      </section>
    );

  if (notices.length === 0) {
    return (
      <Empty icon={InboxIcon} title={t.emptyTitle}>
        {t.emptyText}
      </Empty>
    );
  }
  return (
    <div className="h-full overflow-y-auto">
      {group(
        t.unread,
        unread,
        unread.length > 1 && role !== "view" && (
          <Button size="sm" variant="ghost" icon={CheckCheck} onClick={() => void markRead(unread)}>
            {t.markAllRead}
          </Button>
        ),
      )}
      {group(t.read, read)}
    </div>
  );
}

function NoticeCard({ notice, onRead }: { notice: Notice; onRead: () => void }): ReactNode {
  const t = useStrings(strings);
  const room = useRoom();
  const sentAt = useView((snapshot) => snapshot.messageById.get(notice.theirs.message ?? "")?.sentAt);
  // A notice's id is its edge's, with a second line if it is not that edge's first.
  const edge = useView((snapshot) => snapshot.edges.get(notice.id.split("\n")[0]!));
  return (
    <article
      className={clsx("flex flex-col gap-3 rounded-xl border p-4", !notice.dismissed && "bg-surface shadow-card")}
    >
      <div className="flex flex-wrap items-baseline justify-between gap-x-3">
        <h3 className="min-w-0 font-medium">
          <Author member={notice.theirs.author} /> {t.contradicted} {edge && <EndedBadge edge={edge} />}
        </h3>
        <span className="text-xs text-muted">{sentAt !== undefined && <Time at={sentAt} />}</span>
      </div>
      <Quote source={notice.yours} />
      <Quote source={notice.theirs} />
      <div className="flex flex-wrap gap-2">
        <Button
          size="sm"
          icon={Waypoints}
          onClick={() => {
            room.showItem(notice.node);
            onRead();
          }}
        >
          {t.show}
        </Button>
        {!notice.dismissed && room.role !== "view" && (
          <Button size="sm" variant="ghost" icon={Check} onClick={onRead}>
            {t.markRead}
          </Button>
        )}
      </div>
    </article>
  );
}

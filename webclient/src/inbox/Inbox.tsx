import { Bell, CheckCheck, Inbox as InboxIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useStrings } from "../i18n";
import { List, useReview } from "../reviews";
import { useItemDialog } from "../reviews/useItemDialog";
import { useRoom } from "../room/useRoom";
import { Button, Empty } from "../ui";
import { InboxCard } from "./InboxCard";
import { strings } from "./strings";
import { type InboxItem, useInbox } from "./waiting";

/** What waits for this member, and what no longer does. Reading is a review, so it holds in every tab and device. */
export function Inbox(): ReactNode {
  const t = useStrings(strings);
  const { role } = useRoom();
  const make = useReview();
  const [dialog, open] = useItemDialog();
  const items = useInbox();
  const isToDo = ({ kind }: InboxItem): boolean => kind === "request" || kind === "task";
  const unread = items.filter((item) => !isToDo(item) && !item.done);
  // A task or a request keeps its place while the inbox is open, so that a click on it moves nothing.
  const [doneBefore] = useState(() => new Set(items.filter(({ done }) => done).map(({ id }) => id)));
  const isPast = (item: InboxItem): boolean => item.done && doneBefore.has(item.id);

  function markRead(these: InboxItem[]): void {
    if (role === "view") return;
    void make(these.filter(({ done }) => !done).map(({ id }) => ({ action: "dismiss", notice: id })));
  }

  const group = (title: string, these: InboxItem[], action?: ReactNode): ReactNode =>
    these.length > 0 && (
      <section aria-label={title} className="mx-auto flex max-w-2xl flex-col gap-2 p-4">
        <div className="flex h-7 items-center justify-between">
          <h2 className="font-semibold">{title}</h2>
          {action}
        </div>
        <List items={these} first={20}>
          {(item) => <InboxCard key={item.id} item={item} onRead={() => markRead([item])} onOpen={open} />}
        </List>
      </section>
    );

  return (
    <div className="h-full overflow-y-auto">
      {dialog}
      {items.length === 0 && (
        <Empty icon={InboxIcon} title={t.emptyTitle}>
          {t.emptyText}
          <NotifyButton />
        </Empty>
      )}
      {group(
        t.toDo,
        items.filter((item) => isToDo(item) && !isPast(item)),
      )}
      {group(
        t.unread,
        unread,
        unread.length > 1 && role !== "view" && (
          <Button size="sm" variant="ghost" icon={CheckCheck} onClick={() => markRead(unread)}>
            {t.markAllRead}
          </Button>
        ),
      )}
      {items.length > 0 && <NotifyButton />}
      {group(
        t.done,
        items.filter((item) => isToDo(item) && isPast(item)),
      )}
      {group(
        t.read,
        items.filter((item) => !isToDo(item) && item.done),
      )}
    </div>
  );
}

/** It shows only while the browser would ask. Some have no notifications, and none has them on plain HTTP. */
function NotifyButton(): ReactNode {
  const t = useStrings(strings);
  const [permission, setPermission] = useState(globalThis.Notification?.permission);
  if (permission !== "default") return null;
  return (
    <div className="p-2 text-center">
      <Button
        size="sm"
        variant="ghost"
        icon={Bell}
        onClick={() => void Notification.requestPermission().then(setPermission)}
      >
        {t.notify}
      </Button>
    </div>
  );
}

import { clsx } from "clsx";
import { FileText, Inbox, ListTree, MessagesSquare, Waypoints } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { useStrings } from "../i18n";
import { useWaitingCount } from "../inbox/waiting";
import { strings } from "./strings";
import { type Tab, useRoom, useView } from "./useRoom";

const ICONS = { chat: MessagesSquare, graph: Waypoints, outline: ListTree, inbox: Inbox, record: FileText };

/** A bar of tabs: above the panel on a wide screen, along the bottom of a phone. */
export function Tabs({ tabs, current }: { tabs: Tab[]; current: Tab }): ReactNode {
  const t = useStrings(strings);
  const { showTab } = useRoom();
  const waiting = useWaitingCount();
  const messages = useView((snapshot) => snapshot.messages.length);
  const [messagesSeen, setMessagesSeen] = useState(messages);
  if (current === "chat" && messagesSeen !== messages) setMessagesSeen(messages);
  const unread: Partial<Record<Tab, number>> = {
    chat: messages - messagesSeen,
    inbox: waiting,
  };

  function step(event: KeyboardEvent): void {
    const at = tabs.indexOf(current);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const tab = to === undefined ? undefined : tabs.at(to);
    if (!tab) return;
    event.preventDefault();
    showTab(tab);
    document.getElementById(`tab-${tab}`)?.focus();
  }

  return (
    <div
      role="tablist"
      aria-label={t.views}
      onKeyDown={step}
      className="flex shrink-0 bg-surface max-md:border-t md:h-11 md:items-center md:gap-1 md:border-b md:px-2 print:hidden"
    >
      {tabs.map((tab) => {
        const Icon = ICONS[tab];
        return (
          <button
            key={tab}
            id={`tab-${tab}`}
            type="button"
            role="tab"
            aria-selected={tab === current}
            aria-controls={`panel-${tab}`}
            tabIndex={tab === current ? 0 : -1}
            onClick={() => showTab(tab)}
            className={clsx(
              "relative flex items-center font-medium -outline-offset-2",
              "max-md:h-13 max-md:flex-1 max-md:flex-col max-md:justify-center max-md:gap-0.5 max-md:text-[11px]",
              "md:h-8 md:gap-1.5 md:rounded-lg md:px-3",
              tab === current ? "text-accent md:bg-accent-soft" : "text-muted hover:text-ink md:hover:bg-sunken",
            )}
          >
            <Icon aria-hidden className="size-5 md:size-4" />
            {t.tabs[tab]}
            {!!unread[tab] && (
              <span className="min-w-4.5 rounded-full bg-danger px-1 text-center text-[11px] leading-4.5 text-on-accent max-md:absolute max-md:top-0.5 max-md:left-1/2 max-md:ml-1.5">
                {unread[tab]}
              </span>
            )}
          </button>
        );
      })}
    </div>
  );
}

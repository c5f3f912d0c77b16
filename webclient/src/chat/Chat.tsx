import { Eye, Lock, MessagesSquare } from "lucide-react";
import { type ReactNode, use, useCallback, useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { OtherRoomNotices } from "../across/entry";
import { useStrings } from "../i18n";
import { Typing } from "../presence/Typing";
import type { Place } from "../room/navigation";
import { useRoom, useView } from "../room/useRoom";
import { useSession } from "../room/useSession";
import { Button, Empty } from "../ui";
import { Awaited } from "./Awaited";
import { Composer } from "./Composer";
import { DraftContext } from "./draft";
import { MessageList, type MessageListHandle } from "./MessageList";
import { Search } from "./Search";
import { strings } from "./strings";
import { useAbsence } from "./useAbsence";
import { useSender } from "./useSender";

export function Chat({ jump }: { jump: Place["jump"] }): ReactNode {
  const t = useStrings(strings);
  const { role, select, showTab } = useRoom();
  const anyQueued = useStore(useSession().queue.store, (queued) => queued.length > 0);
  const empty = useView((snapshot) => snapshot.messages.length === 0) && !anyQueued;
  const ready = useView((snapshot) => snapshot.ready);
  const closed = useView((snapshot) => !!snapshot.closed);
  const draft = use(DraftContext);
  useSender(draft);
  const absence = useAbsence();
  const [query, setQuery] = useState("");
  const list = useRef<MessageListHandle>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const writable = role !== "view" && !closed;

  const reply = useCallback(
    (replyTo: string) => {
      draft.setState({ replyTo });
      box.current?.focus();
    },
    [draft],
  );
  const reveal = useCallback((message: string) => list.current?.reveal(message), []);
  useEffect(() => jump && reveal(jump.message), [jump, reveal]);

  /** A result is selected, so that it can be answered at once. */
  function showResult(message: string): void {
    select({ message });
    reveal(message);
  }

  return (
    <section aria-label={t.chat} className="flex h-full flex-col bg-surface">
      <Search query={query} onQuery={setQuery} onFound={showResult} onLeave={() => list.current?.focus()} />
      <Awaited />
      {ready && <OtherRoomNotices />}
      <div className="relative min-h-0 flex-1">
        {empty ? (
          <Empty icon={MessagesSquare} title={t.empty}>
            {t.emptyWhy}
          </Empty>
        ) : (
          <MessageList ref={list} query={query} absence={absence} onReply={writable ? reply : undefined} />
        )}
      </div>
      <Typing />
      {writable ? (
        <Composer box={box} draft={draft} onSend={() => list.current?.follow()} />
      ) : (
        <div className="mx-3 mb-3 flex min-h-12 items-center gap-2.5 rounded-xl bg-sunken px-3.5 py-2 text-muted">
          {closed ? <Lock aria-hidden size={16} /> : <Eye aria-hidden size={16} />}
          <p className="flex-1">{closed ? t.closed : t.viewOnly}</p>
          {closed && (
            <Button size="sm" onClick={() => showTab("record")}>
              {t.openRecord}
            </Button>
          )}
        </div>
      )}
    </section>
  );
}

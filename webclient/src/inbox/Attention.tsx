import { useEffect, useEffectEvent, useRef } from "react";
import { create } from "zustand";
import { useStrings } from "../i18n";
import { useRoom, useView } from "../room/useRoom";
import { strings } from "./strings";
import { type InboxItem, useInbox } from "./waiting";

/** How many things wait for the person in the open room. */
const useCount = create<number>(() => 0);

export function useTabTitle(roomTitle: string | undefined): void {
  const count = useCount();
  useEffect(() => {
    document.title = `${count > 0 ? `(${count}) ` : ""}${roomTitle ? `${roomTitle} · ` : ""}Synapse`;
  }, [count, roomTitle]);
}

/** Tells someone who is looking elsewhere what reaches their inbox: in the tab's title, and by a notification. */
export function Attention(): null {
  const t = useStrings(strings);
  const { id, view, showTab } = useRoom();
  const title = useView((snapshot) => snapshot.room.title);
  const inbox = useInbox();
  const waiting = inbox.filter(({ done }) => !done);
  const count = waiting.length;
  useEffect(() => {
    useCount.setState(count);
    return () => useCount.setState(0);
  }, [count]);

  function describe(item: InboxItem): string {
    const name = (member: string): string => view.getSnapshot().members.get(member)?.name ?? "";
    if (item.kind === "request") return `${t.request}: ${item.node.name}`;
    if (item.kind === "task") return `${t.task}: ${item.task.text}`;
    if (item.kind === "mention") return `${name(item.message.author)} ${t.mentioned}: ${item.message.text}`;
    return `${name(item.notice.theirs.author)} ${t.contradicted}: ${item.notice.theirs.quote}`;
  }

  const known = useRef(new Set(waiting.map((item) => item.id)));
  const announce = useEffectEvent(() => {
    const fresh = waiting.find((item) => !known.current.has(item.id));
    known.current = new Set(waiting.map((item) => item.id));
    if (!fresh || document.hasFocus() || globalThis.Notification?.permission !== "granted") return;
    // The tag makes several tabs raise one notification between them.
    notify(title, { body: describe(fresh).slice(0, 200), tag: `${id} ${fresh.id}`, icon: "/icon-192.png" }, () =>
      showTab("inbox"),
    );
  });
  useEffect(() => announce(), [inbox]);
  return null;
}

function notify(title: string, options: NotificationOptions, onOpen: () => void): void {
  try {
    new Notification(title, options).onclick = () => {
      focus();
      onOpen();
    };
  } catch {
    // Chrome on Android shows notifications only through the service worker.
    void navigator.serviceWorker.ready.then((worker) => worker.showNotification(title, options));
  }
}

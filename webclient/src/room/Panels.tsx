import { clsx } from "clsx";
import { type ReactNode, useEffect, useState } from "react";
import { useErrorBoundary } from "react-error-boundary";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { type StoreApi, useStore } from "zustand";
import { Chat } from "../chat/Chat";
import { useStrings } from "../i18n";
import { local } from "../remembered";
import { usePhone } from "../ui";
import type { Place } from "./navigation";
import { Opening } from "./Opening";
import { UNCLIPPED } from "./printing";
import { strings } from "./strings";
import { Tabs } from "./Tabs";
import { useRoom, useView } from "./useRoom";
import { useSession } from "./useSession";

/** On a phone the outline grows above the chat, unless the screen is short or the keyboard needs the space. */
const OUTLINE_ABOVE_CHAT =
  "h-[32%] shrink-0 grow-0! border-b-2 **:data-toolbar:hidden [@media(max-height:640px)]:hidden";

/**
 * The chat and the panels: side by side on a wide screen, and one at a time on a phone. Both layouts are one tree of
 * components, so that turning a phone or printing loses no scroll position, search or half-written review.
 */
export function Panels({ place }: { place: StoreApi<Place> }): ReactNode {
  const t = useStrings(strings);
  const { selection, showTab } = useRoom();
  const { tab, panel, jump } = useStore(place);
  const phone = usePhone();
  const hasOutline = useView((snapshot) => snapshot.outline.length > 0);
  const layout = useDefaultLayout({ id: "synapse", storage: local, onlySaveAfterUserInteractions: true });
  const session = useSession();
  const side = useSidePanels();
  const phoneChat = phone && tab === "chat";

  useEffect(() => {
    if (phoneChat) return selection.subscribe(({ item }) => item && showTab("outline"));
  }, [phoneChat, selection, showTab]);

  return (
    <main className={clsx("flex min-h-0 grow flex-col", UNCLIPPED)}>
      <Group
        defaultLayout={layout.defaultLayout}
        onLayoutChanged={layout.onLayoutChanged}
        disabled={phone}
        // Each Panel is two boxes, and the outer one holds its width. A phone does without the outer ones.
        className={clsx("min-h-0 flex-1 print:*:not-last:hidden!", UNCLIPPED, phone && "flex-col-reverse! *:contents!")}
      >
        <Panel
          id="chat"
          defaultSize="32%"
          minSize={300}
          className={clsx(phone && (phoneChat ? "min-h-0 basis-0" : "hidden"))}
        >
          <div
            {...(phone && side && { role: "tabpanel", id: "panel-chat", "aria-labelledby": "tab-chat" })}
            className="h-full"
          >
            <Chat jump={jump} />
          </div>
        </Panel>
        {!phone && <Separator aria-label={t.resize} className="w-px bg-line outline-accent hover:outline-1" />}
        <Panel
          id="side"
          minSize={380}
          className={clsx(
            "min-h-0 flex-col",
            UNCLIPPED,
            phoneChat && !hasOutline ? "hidden" : "flex",
            phoneChat && OUTLINE_ABOVE_CHAT,
          )}
        >
          {side && !phone && <Tabs tabs={["graph", "outline", "inbox", "record"]} current={panel} />}
          {side ? (
            <side.SidePanels current={phoneChat ? "outline" : panel} details={!phoneChat} />
          ) : (
            <Opening as="h2" session={session} />
          )}
        </Panel>
      </Group>
      {phone && side && <Tabs tabs={["chat", "outline", "graph", "inbox", "record"]} current={tab} />}
      {phone && !side && (
        <div className="h-13.25 shrink-0 border-t bg-surface">
          <Opening as="h2" session={session} brief />
        </div>
      )}
    </main>
  );
}

type SideCode = typeof import("./SidePanels");

/** Fetches the side panels' code, which is no part of the first load, and gives it once the room has loaded too. */
function useSidePanels(): SideCode | undefined {
  const [code, setCode] = useState<SideCode>();
  const ready = useView((snapshot) => snapshot.ready);
  const { started } = useSession();
  const { showBoundary } = useErrorBoundary();
  useEffect(() => void started.then(() => import("./SidePanels")).then(setCode, showBoundary), [started, showBoundary]);
  return ready ? code : undefined;
}

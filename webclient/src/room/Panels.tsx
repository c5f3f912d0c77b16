import { clsx } from "clsx";
import { Activity, lazy, type ReactNode, Suspense, useEffect, useState } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { type StoreApi, useStore } from "zustand";
import { Crashed } from "../app/Crashed";
import { Chat } from "../chat/Chat";
import { GraphPanel } from "../graph";
import { useStrings } from "../i18n";
import { Inbox } from "../inbox";
import { Outline } from "../outline";
import { local } from "../remembered";
import { ItemDetails } from "../reviews";
import { usePhone } from "../ui";
import type { Place } from "./navigation";
import { strings } from "./strings";
import { Tabs } from "./Tabs";
import { type Tab, useRoom, useSelection, useView } from "./useRoom";

const record = () => import("../record");
const RecordPanel = lazy(async () => ({ default: (await record()).RecordPanel }));

/** Print shows the record alone, at its full length. */
const UNCLIPPED = "print:block! print:h-auto! print:max-h-none! print:overflow-visible!";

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
  const phoneChat = phone && tab === "chat";

  // Without a service worker, the record's code must have come before the connection drops.
  useEffect(() => void record().catch(() => undefined), []);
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
          <div {...(phone && { role: "tabpanel", id: "panel-chat", "aria-labelledby": "tab-chat" })} className="h-full">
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
          {!phone && <Tabs tabs={["graph", "outline", "inbox", "record"]} current={panel} />}
          <SidePanels current={phoneChat ? "outline" : panel} details={!phoneChat} />
        </Panel>
      </Group>
      {phone && <Tabs tabs={["chat", "outline", "graph", "inbox", "record"]} current={tab} />}
    </main>
  );
}

// Constant elements, which React skips when the selection or the tab changes.
const GRAPH = <GraphPanel />;
const OUTLINE = <Outline />;

function SidePanels({ current, details }: { current: Tab; details: boolean }): ReactNode {
  const { item } = useSelection();
  // A picture costs nothing until it is first shown. After that it keeps its state.
  const [seen, setSeen] = useState([current]);
  if (!seen.includes(current)) setSeen([...seen, current]);
  const panel = (tab: Tab, children: ReactNode): ReactNode => (
    <div
      role="tabpanel"
      id={`panel-${tab}`}
      aria-labelledby={`tab-${tab}`}
      hidden={tab !== current}
      className={clsx("h-full print:h-auto", tab === "outline" && item && "xl:**:[[role=tree]]:pr-95")}
    >
      <ErrorBoundary FallbackComponent={Crashed}>
        <Suspense>{seen.includes(tab) && children}</Suspense>
      </ErrorBoundary>
    </div>
  );
  return (
    <div className={clsx("relative min-h-0 flex-1 overflow-hidden", UNCLIPPED)}>
      {panel("graph", GRAPH)}
      {panel("outline", <Activity mode={current === "outline" ? "visible" : "hidden"}>{OUTLINE}</Activity>)}
      {panel("inbox", current === "inbox" && <Inbox />)}
      {panel("record", current === "record" && <RecordPanel />)}
      {details && item && (current === "graph" || current === "outline") && (
        <div
          data-covers-graph
          className="absolute z-10 animate-appear overflow-y-auto rounded-2xl border bg-surface shadow-float max-md:inset-x-2 max-md:bottom-2 max-md:max-h-[62%] md:top-17 md:right-3 md:max-h-[calc(100%-5rem)] md:w-91 print:hidden"
        >
          <ItemDetails />
        </div>
      )}
    </div>
  );
}

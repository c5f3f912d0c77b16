import { clsx } from "clsx";
import { Activity, lazy, type ReactNode, Suspense, useEffect, useState } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { useMarkPageShown } from "../app/AppBanners";
import { Crashed } from "../app/Crashed";
import { GraphPanel } from "../graph";
import { Inbox } from "../inbox";
import { Outline } from "../outline";
import { ItemDetails } from "../reviews";
import { UNCLIPPED } from "./printing";
import { type Tab, useSelection } from "./useRoom";

const record = () => import("../record");
const RecordPanel = lazy(async () => ({ default: (await record()).RecordPanel }));

// Constant elements, which React skips when the selection or the tab changes.
const GRAPH = <GraphPanel />;
const OUTLINE = <Outline />;

/** The graph, the outline, the inbox and the record, of which one shows. The room must have loaded. */
export function SidePanels({ current, details }: { current: Tab; details: boolean }): ReactNode {
  const { item } = useSelection();
  useMarkPageShown();
  // Without a service worker, the record's code must have come before the connection drops.
  useEffect(() => void record().catch(() => undefined), []);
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

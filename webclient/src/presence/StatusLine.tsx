import { clsx } from "clsx";
import { CloudOff, Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import { useStore } from "zustand";
import { useStrings } from "../i18n";
import { useView } from "../room/useRoom";
import { useSession } from "../room/useSession";
import { strings } from "./strings";
import { useAgent } from "./useAgent";

const AGENT_COLORS = {
  idle: "",
  thinking: "text-accent",
  looking: "text-accent",
  skipped: "text-warn",
  waiting: "text-warn",
  misconfigured: "text-danger",
};

/** Shows the state of the connection, the graph's version and what the agent is doing, as each becomes known. */
export function StatusLine(): ReactNode {
  const t = useStrings(strings);
  const { connection, outbox } = useSession();
  const state = useStore(connection, (current) => current.state);
  const unsent = useStore(outbox.store, (entries) => (state === "online" ? 0 : entries.size));
  const version = useView((snapshot) => (snapshot.ready ? snapshot.version : undefined));
  const agent = useAgent();
  const working = agent.state === "thinking" || agent.state === "looking";
  return (
    <div className="flex flex-wrap items-center gap-x-3.5 text-xs text-muted">
      <span role="status" className={clsx("flex items-center gap-1.5", state === "offline" && "font-medium text-warn")}>
        {state === "offline" ? (
          <CloudOff aria-hidden size={13} />
        ) : (
          <span className={clsx("size-2 rounded-full", state === "online" ? "bg-good" : "bg-line-strong")} />
        )}
        {t.connection[state]}
        {unsent > 0 && ` · ${t.unsent(unsent)}`}
      </span>
      {version !== undefined && <span className="tabular-nums">{t.version(version)}</span>}
      {version !== undefined && state !== "connecting" && (
        <span
          title={agent.problem || agent.privacy}
          className={clsx("flex items-center gap-1", agent.state && AGENT_COLORS[agent.state])}
        >
          <Sparkles aria-hidden size={12} className={clsx("shrink-0", working && "animate-pulse")} />
          {agent.status}
        </span>
      )}
      {agent.slow && (
        <span title={t.slowWhy} className="text-warn">
          {t.slow}
        </span>
      )}
    </div>
  );
}

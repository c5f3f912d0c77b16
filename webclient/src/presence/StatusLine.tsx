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
  skipped: "text-warn",
  waiting: "text-warn",
  misconfigured: "text-danger",
};

/** The link, the graph's version and the agent, which are always in view. */
export function StatusLine(): ReactNode {
  const t = useStrings(strings);
  const { connection, outbox } = useSession();
  const state = useStore(connection, (current) => current.state);
  const unsent = useStore(outbox.store, (entries) => (state === "online" ? 0 : entries.size));
  const version = useView((snapshot) => snapshot.version);
  const agent = useAgent();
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
      <span className="tabular-nums">{t.version(version)}</span>
      <span
        title={agent.detail || agent.privacy}
        className={clsx("flex items-center gap-1", agent.state && AGENT_COLORS[agent.state])}
      >
        <Sparkles aria-hidden size={12} className={clsx("shrink-0", agent.state === "thinking" && "animate-pulse")} />
        {agent.status}
      </span>
    </div>
  );
}

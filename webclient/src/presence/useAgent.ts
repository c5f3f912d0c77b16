import { useStore } from "zustand";
import { useLocale, useStrings } from "../i18n";
import { useSession } from "../room/useSession";
import type { AgentState } from "./payloads";
import { strings } from "./strings";

/** With several agents in a room, the header shows the one whose state comes first in this list. */
const URGENCY: AgentState["state"][] = ["misconfigured", "waiting", "skipped", "looking", "thinking", "idle"];

export interface AgentSummary {
  /** For example, "Agent (Groq): thinking…". */
  status: string;
  state?: AgentState["state"];
  /** Who is sent the chat. */
  privacy: string;
  /** What is wrong, in the reader's language where the agent gave a code for it. */
  problem?: string;
  /** True while the model keeps timing out. */
  slow?: boolean;
}

export function useAgent(): AgentSummary {
  const t = useStrings(strings);
  const locale = useLocale();
  const { presence, connection } = useSession();
  const offline = useStore(connection, ({ state }) => state !== "online");
  const agents = useStore(presence.agents);
  const [agent] = agents.toSorted((a, b) => URGENCY.indexOf(a.state) - URGENCY.indexOf(b.state));
  if (!agent && offline) return { status: `${t.agent}: ${t.unknown}`, privacy: t.readsUnknown };
  if (!agent) return { status: `${t.agent}: ${t.absent}`, privacy: t.readsLater };

  const remote = agents.filter(({ reader }) => reader !== "builtin");
  const providers = [...new Set(remote.map(({ reader }) => reader))].join(", ");
  const models = [...new Set(remote.map(({ reader, model }) => (model ? `${reader} (${model})` : reader)))].join(", ");
  const progress =
    agent.state === "waiting" && agent.until
      ? t.until(new Date(agent.until), locale)
      : agent.state === "looking" && agent.total && t.progress(agent.done ?? 0, agent.total);
  return {
    status: `${t.agent} (${providers || t.builtin}): ${t.states[agent.state]}${progress ? ` ${progress}` : ""}`,
    state: agent.state,
    privacy: providers ? t.readsThere(models) : t.readsHere,
    problem: Object.entries(t.problems).find(([code]) => code === agent.code)?.[1] ?? agent.detail,
    slow: agents.some(({ warning }) => warning === "timeouts"),
  };
}

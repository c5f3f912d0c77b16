import { useStore } from "zustand";
import { useLocale, useStrings } from "../i18n";
import { useSession } from "../room/useSession";
import type { AgentState } from "./payloads";
import { strings } from "./strings";

/** With several agents in a room, the one with most to say speaks for them. */
const URGENCY: AgentState["state"][] = ["misconfigured", "waiting", "skipped", "thinking", "idle"];

export interface AgentSummary {
  /** "Agent (Groq): thinking…" */
  status: string;
  state?: AgentState["state"];
  /** Who is sent the chat. */
  privacy: string;
  detail?: string;
}

export function useAgent(): AgentSummary {
  const t = useStrings(strings);
  const locale = useLocale();
  const { presence, connection } = useSession();
  const offline = useStore(connection, ({ state }) => state === "offline");
  const agents = useStore(presence.agents);
  const [agent] = agents.toSorted((a, b) => URGENCY.indexOf(a.state) - URGENCY.indexOf(b.state));
  if (!agent) return { status: `${t.agent}: ${offline ? t.unknown : t.absent}`, privacy: t.readsLater };

  const remote = agents.filter(({ reader }) => reader !== "builtin");
  const providers = [...new Set(remote.map(({ reader }) => reader))].join(", ");
  const models = [...new Set(remote.map(({ reader, model }) => (model ? `${reader} (${model})` : reader)))].join(", ");
  const until = agent.until && agent.state === "waiting" && t.until(new Date(agent.until).toLocaleTimeString(locale));
  return {
    status: `${t.agent} (${providers || t.builtin}): ${t.states[agent.state]}${until ? ` ${until}` : ""}`,
    state: agent.state,
    privacy: providers ? t.readsThere(models) : t.readsHere,
    detail: agent.detail,
  };
}

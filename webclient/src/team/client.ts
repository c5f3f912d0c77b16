// The decision log's API. The types follow api/decisions.go.
import { accessTo } from "../access";
import { ApiError, call, isRefusal } from "../api";
import { usePreferences } from "../preferences";
import { useRooms } from "../rooms";
import { noteRefusal, teamToken } from "./link";

export { teamToken, useTeamToken } from "./link";

export type DecisionStatus = "proposed" | "accepted" | "superseded";

/** One line of the log. */
export interface Decision {
  room: string;
  id: string;
  name: string;
  status: DecisionStatus;
  /** When it was accepted, or else proposed, in Unix milliseconds. Zero means unknown. */
  date: number;
  deciders: string[] | null;
  proposedBy: string;
  /** True if an assistant proposed it from the words of `proposedBy`, and no person has ruled on it. */
  assistant?: boolean;
  /** The deciders who have still to answer, by the day `due` if one was set. */
  awaited?: string[];
  due?: string;
  roomTitle: string;
  listed: boolean;
  context?: string;
  options?: string[];
  /** Its permanent address on this server. */
  path: string;
}

/** A task that nobody has ticked off. */
export interface OpenAction {
  room: string;
  id: string;
  text: string;
  owner?: string;
  assistant?: boolean;
  due?: string;
  date: number;
  roomTitle: string;
  listed: boolean;
}

/** Where one page of the log stands among all that match. */
export interface Page {
  total: number;
  /** The `page` of the next page. It is unset on the last. */
  next?: string;
  /** How many rooms the log has still to read, so that the answer may lack theirs. */
  unread?: number;
}

export type Relation = "cites" | "supersedes" | "superseded-by" | "cited-by" | "successor-claimed";

/** It points from the decision `item` to one in another room, whose names are given only to those who may see it. */
export interface Reference {
  item: string;
  relation: Relation;
  room: string;
  id: string;
  path: string;
  name?: string;
  roomTitle?: string;
  status?: DecisionStatus;
}

export interface DecisionRecord extends Decision {
  markdown: string;
  links: Reference[] | null;
}

/** Empty values are left out. `from` and `to` are days, as YYYY-MM-DD. */
export type LogQuery = Partial<
  Record<"q" | "like" | "except" | "status" | "person" | "from" | "to" | "room" | "limit" | "page", string>
>;

export function decisionPath(room: string, id: string): string {
  return `/d/${encodeURIComponent(room)}/${encodeURIComponent(id)}`;
}

/** What reads the log from inside a room: the server key if the person chose it there, or else the team link. */
export function logTokenIn(room: string): string | undefined {
  return (useRooms.getState().rooms[room]?.byKey && usePreferences.getState().key) || teamToken();
}

async function get<T>(path: string, token: string | undefined, query: LogQuery = {}): Promise<T> {
  if (!token) throw new ApiError(401, "this browser has no team link");
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return noteRefusal(token, call<T>("GET", search ? `${path}?${search}` : path, token));
}

/** Gives one page of decisions, the newest first. It rejects with a 401 if there is no token. */
export async function searchDecisions(query: LogQuery, token = teamToken()): Promise<Page & { decisions: Decision[] }> {
  const page = await get<Page & { decisions: Decision[] | null }>("decisions", token, query);
  return { ...page, decisions: page.decisions ?? [] };
}

export async function searchActions(query: LogQuery, token = teamToken()): Promise<Page & { actions: OpenAction[] }> {
  const page = await get<Page & { actions: OpenAction[] | null }>("actions", token, query);
  return { ...page, actions: page.actions ?? [] };
}

/** Gives up to three decisions of other rooms that resemble a question, and none if this browser cannot read the log. */
export async function similarDecisions(text: string, exceptRoom: string): Promise<Decision[]> {
  const token = logTokenIn(exceptRoom);
  return token ? (await searchDecisions({ like: text, except: exceptRoom }, token)).decisions : [];
}

/** Gives what other rooms say of this room's decisions, and nothing if this browser cannot read the log. */
export async function linksInto(room: string): Promise<Reference[]> {
  const token = logTokenIn(room);
  if (!token) return [];
  return (await get<{ links: Reference[] | null }>(`decisions/${encodeURIComponent(room)}`, token)).links ?? [];
}

/**
 * Reads a decision with `logToken`, or else with this browser's token for its room. It gives undefined if the reader may
 * not see it or it does not exist, and rejects only if the server does not answer.
 */
export async function readDecision(
  room: string,
  id: string,
  logToken = teamToken(),
): Promise<DecisionRecord | undefined> {
  const path = `decisions/${encodeURIComponent(room)}/${encodeURIComponent(id)}`;
  // The log's token goes first because it also shows what other rooms say of the decision.
  for (const token of new Set([logToken, accessTo(useRooms.getState().rooms[room])?.token])) {
    try {
      if (token) return await get<DecisionRecord>(path, token);
    } catch (error) {
      if (!isRefusal(error, [401, 403, 404, 410])) throw error;
    }
  }
}

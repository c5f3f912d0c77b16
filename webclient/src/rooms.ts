import { api, ApiError, type Role } from "./api";
import { usePreferences } from "./preferences";
import { local, rememberedStore } from "./remembered";
import { eraseDocument } from "./sync/storage";

/** What this browser remembers of a room, beside its document. */
export interface KnownRoom {
  title?: string;
  /** The strongest token that the server has accepted, and what it allows. */
  token?: string;
  role?: Role;
  /** A token from a link, which the server has yet to judge. */
  offered?: string;
  /** Why the token has stopped working. */
  ended?: "revoked" | "deleted";
  /** When the person last had it open. Unset until they join. */
  visitedAt?: number;
}

export const useRooms = rememberedStore<{ rooms: Partial<Record<string, KnownRoom>> }>("synapse.rooms", { rooms: {} });

export function rememberRoom(id: string, change: KnownRoom): void {
  useRooms.setState(({ rooms }) => ({ rooms: { ...rooms, [id]: { ...rooms[id], ...change } } }));
}

/** Removes every trace of a room from this browser. */
export async function forgetRoom(id: string): Promise<void> {
  useRooms.setState(({ rooms }) => ({
    rooms: Object.fromEntries(Object.entries(rooms).filter(([key]) => key !== id)),
  }));
  for (const key of local.keys()) if (key.split(".")[2] === id) local.removeItem(key);
  await eraseDocument(id);
}

/** Forgets the server key, also where it has served as a room's token. */
export function forgetKey(): void {
  const { key } = usePreferences.getState();
  for (const [id, room] of Object.entries(useRooms.getState().rooms)) {
    if (room?.token === key) rememberRoom(id, { token: undefined, role: undefined });
  }
  usePreferences.setState({ key: "" });
}

/** The room that a path names. Ids are base58. */
export const ROOM_PATH = /^\/r\/(?<id>[1-9A-HJ-NP-Za-km-z]{20,48})\/?$/;

/** Moves a link's secret out of the address bar, where it would show in a shared screen or a copied address. */
export function takeSecretsFromAddress(): void {
  const fragment = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  const key = fragment.get("key");
  const offered = fragment.get("token");
  const id = ROOM_PATH.exec(location.pathname)?.groups?.id;
  if (key) usePreferences.setState({ key });
  if (offered && id) rememberRoom(id, { offered });
  if (key || offered) history.replaceState(null, "", location.pathname);
}

const STRENGTH: Record<Role, number> = { view: 1, edit: 2, owner: 3 };

type Verdict = Required<Pick<KnownRoom, "token" | "role" | "title">> | NonNullable<KnownRoom["ended"]>;

async function judge(id: string, token: string): Promise<Verdict> {
  try {
    const { title, role } = await api.room(id, token);
    return { token, title, role: role === "key" ? "owner" : role };
  } catch (error) {
    // A proxy's own error page says nothing of the link.
    if (!(error instanceof ApiError) || !error.fromSynapse) throw error;
    if (error.status === 410) return "deleted";
    if ([401, 403, 404].includes(error.status)) return "revoked";
    throw error;
  }
}

/**
 * Asks the server what this browser's tokens for a room are worth, and keeps the best: an owner who
 * tries the view link stays the owner. The server key is the last resort. Rejects, changing nothing,
 * when the server gives no verdict.
 */
export async function verifyRoom(id: string): Promise<void> {
  const before = useRooms.getState().rooms[id];
  const { key } = usePreferences.getState();
  const tokens = [...new Set([before?.token, before?.offered])].filter((token) => token !== undefined);
  const verdicts = await Promise.all(tokens.map((token) => judge(id, token)));
  if (key && !verdicts.some((verdict) => verdict !== "revoked")) verdicts.push(await judge(id, key));

  const now = useRooms.getState().rooms[id];
  if (now?.token !== before?.token || now?.offered !== before?.offered) return; // Renewed or left meanwhile.
  const [best] = verdicts
    .filter((verdict) => typeof verdict === "object")
    .sort((a, b) => STRENGTH[b.role] - STRENGTH[a.role]);
  const ended =
    verdicts.includes("deleted") || (verdicts.length === 0 && now?.ended === "deleted") ? "deleted" : "revoked";
  rememberRoom(id, { ...best, offered: undefined, ended: best ? undefined : ended });
}

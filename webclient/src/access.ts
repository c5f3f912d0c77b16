// How this browser gets into a room: by the token of a link, or, where the person has asked for it, by the server key.
import { base32nopad } from "@scure/base";
import { api, ApiError, type Links, type Role } from "./api";
import { usePreferences } from "./preferences";
import { type Ending, type KnownRoom, rememberRoom, useRooms } from "./rooms";

export interface Access {
  token: string;
  role: Role;
}

/** What this browser presents to the server for a room, and what that allowed when it was last checked. */
export function accessTo(room: KnownRoom | undefined, key = usePreferences.getState().key): Access | undefined {
  if (room?.byKey && key) return { token: key, role: "owner" };
  return room?.token ? { token: room.token, role: room.role ?? "view" } : undefined;
}

export function useAccess(room: KnownRoom | undefined): Access | undefined {
  const key = usePreferences((preferences) => preferences.key);
  return accessTo(room, key);
}

/** Opens a room as its owner with the server key, or goes back to the room's own link. */
export function setByKey(id: string, byKey: boolean): void {
  rememberRoom(id, { byKey, ended: undefined });
}

const STRENGTH: Record<Role, number> = { view: 1, edit: 2, owner: 3 };
const ENDINGS: Partial<Record<number, Ending>> = { 401: "revoked", 403: "revoked", 404: "missing", 410: "deleted" };

type Answer = (Access & { title: string }) | Ending;

async function checkToken(id: string, token: string): Promise<Answer> {
  try {
    return { token, ...(await api.room(id, token)) };
  } catch (error) {
    // A proxy's own error page says nothing about the token.
    const ending = error instanceof ApiError && error.fromSynapse && ENDINGS[error.status];
    if (!ending) throw error;
    return ending;
  }
}

/**
 * Asks the server what each of this browser's tokens for a room allows, and keeps the strongest: an owner who
 * tries the view link stays the owner. It rejects, and changes nothing, if the server does not answer.
 */
export async function checkAccess(id: string): Promise<void> {
  const before = useRooms.getState().rooms[id] ?? {};
  const { key } = usePreferences.getState();
  const answers: Answer[] = [];
  // The renewal is checked last. If it is what revoked the token, it is sure to be valid by then.
  for (const token of new Set([before.token, before.offered, before.renewal]))
    if (token) answers.push(await checkToken(id, token));
  const [best] = answers
    .filter((answer) => typeof answer === "object")
    .sort((a, b) => STRENGTH[b.role] - STRENGTH[a.role]);
  const byKey = before.byKey && best?.role !== "owner" ? await checkToken(id, key) : undefined;

  const now = useRooms.getState().rooms[id];
  const changedMeanwhile = (["token", "offered", "byKey"] as const).some((field) => now?.[field] !== before[field]);
  if (!now || changedMeanwhile || (answers.length === 0 && !byKey)) return;
  const accepted = best ?? (typeof byKey === "object" ? byKey : undefined);
  if (!accepted) {
    const ended = (["deleted", "missing"] as const).find((ending) => [...answers, byKey].includes(ending)) ?? "revoked";
    // A server on the wrong data folder may come back on the right one, where the link's token is good.
    return rememberRoom(id, { ended, offered: ended === "missing" ? now.offered : undefined });
  }
  rememberRoom(id, {
    // Once the person has been in the room, its title comes from the document.
    title: (now.visitedAt && now.title) || accepted.title,
    token: best?.token,
    role: best?.role,
    byKey: typeof byKey === "object",
    renewal: now.renewal === best?.token ? undefined : now.renewal,
    offered: undefined,
    ended: undefined,
  });
}

/**
 * Renews a link, and returns all three tokens. Where the owner's token is renewed too, this browser makes the
 * new one and stores it before it asks, so that an answer that is lost cannot lock the owner out.
 */
export async function renewLink(id: string, token: string, role: Role): Promise<Links> {
  const known = useRooms.getState().rooms[id];
  const renewal =
    role === "owner" || known?.byKey
      ? (known?.renewal ?? `${id}.${base32nopad.encode(crypto.getRandomValues(new Uint8Array(20)))}`)
      : undefined;
  if (renewal) rememberRoom(id, { renewal });
  const { tokens } = await api.renew(id, token, role, renewal).catch((failure: Error) => {
    if (!renewal) throw failure;
    return api.links(id, renewal).catch(() => Promise.reject(failure));
  });
  if (renewal)
    rememberRoom(id, { token: tokens.owner, role: "owner", byKey: false, renewal: undefined, ended: undefined });
  return tokens;
}

import { decisionPath } from "../team/client";

export interface DecisionId {
  room: string;
  id: string;
}

/** A decision's permanent address. It holds no token, so it gives nobody access. */
export function addressOf({ room, id }: DecisionId): string {
  return location.origin + decisionPath(room, id);
}

/** An address may be a room's link, whose token must not be sent off as words to search for. */
export function looksLikeAddress(text: string): boolean {
  return /:\/\/|\/[dr]\/\w{20}|#\w+=/.test(text);
}

/** Reads a permanent address, whole or as the record gives it. `here` is false if it names another host. */
export function readAddress(text: string): (DecisionId & { here: boolean }) | undefined {
  try {
    const { pathname, origin } = new URL(text.trim(), location.origin);
    const [, room, id] = /^\/d\/([1-9A-HJ-NP-Za-km-z]{20,48})\/([^/]+)\/?$/.exec(pathname) ?? [];
    return room && id ? { room, id: decodeURIComponent(id), here: origin === location.origin } : undefined;
  } catch {
    return undefined;
  }
}

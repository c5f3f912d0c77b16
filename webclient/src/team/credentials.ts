// Which of this browser's secrets speaks for it outside rooms: its team link, or else the server key.
import { create } from "zustand";
import { useWorkingKey, withKey } from "../serverKey";
import { enterTeamToken, noteRefusal, teamToken, teamTokenIn, useTeamToken } from "./link";

/** True if the person has asked, since the page loaded, to read the log with the server key though they have a team link. */
export const useLogByKey = create<boolean>(() => false);

/** The token that reads the log on the pages outside rooms. The key, which `byKey` tells of, also reads unlisted rooms. */
export function useLogToken(): { token?: string; byKey: boolean } {
  const [team, key, chosen] = [useTeamToken(), useWorkingKey(), useLogByKey()];
  return key && (chosen || !team) ? { token: key, byKey: true } : { token: team, byKey: false };
}

/**
 * Makes a request that a team link or the server key may make. `given` is what the person has just typed, which is stored
 * if the server accepts it, and "" means what is stored.
 */
export async function withTeamLinkOrKey<T>(given: string, request: (token: string) => Promise<T>): Promise<T> {
  const token = given ? teamTokenIn(given) : teamToken();
  if (!token) return withKey(given, request);
  if (given) await enterTeamToken(token);
  return noteRefusal(token, request(token));
}

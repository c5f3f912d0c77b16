import { create } from "zustand";
import { api, ApiError, isRefusal } from "./api";
import { usePreferences } from "./preferences";
import { forgetRoom, type KnownRoom, rememberRoom, useRooms } from "./rooms";

/** The last key that the server refused. It stays stored, since the server may only be on the wrong data folder. */
const useRefusedKey = create<string | undefined>(() => undefined);

/** The stored server key, or "" if there is none or the server has refused it. */
export function useWorkingKey(): string {
  const key = usePreferences((preferences) => preferences.key);
  return useRefusedKey() === key ? "" : key;
}

/**
 * Makes a request with a key, and stores that key if the server accepts it. `given` is a key or a whole key link,
 * and "" means the stored key. A key that is refused gives a 401, and never replaces the stored one.
 */
export async function withKey<T>(given: string, request: (key: string) => Promise<T>): Promise<T> {
  const linked = /#key=(.+)$/.exec(given)?.[1];
  const key = linked ? decodeURIComponent(linked) : given || usePreferences.getState().key;
  try {
    const answer = await request(key);
    if (given) usePreferences.setState({ key });
    useRefusedKey.setState(undefined, true);
    return answer;
  } catch (error) {
    if (!isRefusal(error, [401, 403])) throw error;
    if (key === usePreferences.getState().key) useRefusedKey.setState(key, true);
    throw new ApiError(401, error.message);
  }
}

/** Stores a key, or the key of a key link, once the server has accepted it. */
export async function enterKey(given: string): Promise<void> {
  await withKey(given, api.rooms);
}

/** The rooms for which this browser has no link, only the server key. */
export function roomsByKeyAlone(): [id: string, room: KnownRoom][] {
  return Object.entries(useRooms.getState().rooms).flatMap(([id, room]) =>
    room?.byKey && !room.token ? [[id, room]] : [],
  );
}

/** Forgets the server key, and removes from this browser the rooms that nothing else opens. */
export function forgetKey(): void {
  for (const [id] of roomsByKeyAlone()) void forgetRoom(id);
  for (const [id, room] of Object.entries(useRooms.getState().rooms))
    if (room?.byKey) rememberRoom(id, { byKey: false });
  usePreferences.setState({ key: "" });
}

/** The first release stored the key as the token of each room that it opened. */
export function migrateRoomsByKey(): void {
  const { key } = usePreferences.getState();
  for (const [id, room] of Object.entries(useRooms.getState().rooms))
    if (key && room?.token === key) rememberRoom(id, { token: undefined, role: undefined, byKey: true });
}

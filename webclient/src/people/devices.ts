// Keeps a person's rooms, name and team link the same on all their devices. It starts once they make or open a personal link.
import { base64urlnopad } from "@scure/base";
import { checkAccess } from "../access";
import { ApiError } from "../api";
import { usePreferences } from "../preferences";
import { rememberedStore } from "../remembered";
import { rememberRoom, useRooms } from "../rooms";
import { enterTeamToken, useTeamLink } from "../team/link";
import { personOf, usePerson } from "./identity";
import { fetchList, fitted, type ListedRoom, mergeLists, NO_ROOMS, type RoomList, storeList } from "./roomList";

const AFTER_CHANGE_MS = 500;
const MOST_TRIES = 5;
const TITLE_LENGTH = 60;

/** The list as this browser last had it. */
const useList = rememberedStore<{ list?: RoomList }>("synapse.list", {});

let syncing: Promise<unknown> = Promise.resolve();

/** Brings this browser and the server's list in step, one run at a time. */
export function syncDevices(): Promise<void> {
  if (!useList.getState().list) useList.setState({ list: NO_ROOMS });
  const run = syncing.then(() => exchange(0));
  syncing = run.catch(() => undefined);
  return run;
}

/** Syncs now, after each change here, and whenever the person comes back to the page. A failure waits for the next. */
export function followDevices(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const soon = (): void => {
    clearTimeout(timer);
    if (useList.getState().list) timer = setTimeout(() => void syncDevices().catch(() => undefined), AFTER_CHANGE_MS);
  };
  useRooms.subscribe((now, before) => JSON.stringify(now) !== JSON.stringify(before) && soon());
  usePreferences.subscribe((now, before) => now.name !== before.name && soon());
  useTeamLink.subscribe((now, before) => now.at !== before.at && soon());
  for (const event of ["online", "focus"]) addEventListener(event, soon);
  soon();
}

/**
 * Makes this browser the person whose secret it is given. If that is the `samePerson` as before, its rooms go to their
 * list and its key is joined to theirs. Otherwise its rooms and team link stay on this device, out of their reach.
 */
export async function becomePerson(secret: string, samePerson: boolean): Promise<void> {
  const old = usePerson.getState();
  if (!samePerson) for (const id of Object.keys(useRooms.getState().rooms)) rememberRoom(id, { unshared: true });
  if (!samePerson) useTeamLink.setState({ at: 0 });
  useList.setState({ list: NO_ROOMS });
  usePerson.setState({
    ...personOf(base64urlnopad.decode(secret), samePerson ? old.formerIds : []),
    formerKeys: samePerson ? { ...old.formerKeys, [old.member]: old.secret } : {},
  });
  await syncDevices();
}

async function exchange(tries: number): Promise<void> {
  const { secret } = usePerson.getState();
  const replaced = (): boolean => usePerson.getState().secret !== secret;
  const { version, list: stored } = await fetchList(secret);
  if (replaced()) return;
  const own = useList.getState().list ?? NO_ROOMS;
  const merged = mergeLists(stored, own);
  await adopt(merged, own);
  if (replaced()) return;
  const list = withOwnChanges(merged);
  useList.setState({ list });

  const tokens = Object.values(list.rooms).flatMap(({ token }) => token ?? []);
  const sent = fitted(list);
  if (JSON.stringify(sent) === JSON.stringify(stored) || (version === 0 && tokens.length === 0)) return;
  try {
    await storeList(secret, version, sent, version === 0 ? tokens[tries % tokens.length] : undefined);
  } catch (error) {
    // Another device has written first, or the room's token cannot start a list.
    if (!(error instanceof ApiError) || ![401, 403, 409].includes(error.status) || tries >= MOST_TRIES) throw error;
    await exchange(tries + 1);
  }
}

/** Takes in what other devices have changed. A room or team link that one of them has dropped stays here. */
async function adopt(list: RoomList, own: RoomList): Promise<void> {
  if (list.name.text !== own.name.text) usePreferences.setState({ name: list.name.text });
  usePerson.setState(({ formerIds }) => ({ formerIds: [...new Set([...formerIds, ...list.formerIds])] }));
  // A team link that the server refuses is not taken, and one that it cannot check yet is tried at the next sync.
  if (list.team?.token && list.team.at > (useTeamLink.getState().at ?? 0))
    await enterTeamToken(list.team.token, list.team.at).catch(() => undefined);
  for (const [id, { at, token, role, title }] of Object.entries(list.rooms)) {
    const known = useRooms.getState().rooms[id];
    if (!token || token === own.rooms[id]?.token || token === known?.token) continue;
    const entered = { title: known?.title ?? title, visitedAt: known?.visitedAt ?? at };
    if (known?.token) {
      // The server says which of the two tokens still work, and the stronger is kept.
      rememberRoom(id, { ...entered, offered: token });
      await checkAccess(id);
    } else rememberRoom(id, { ...entered, token, role, ended: undefined, unshared: false });
  }
}

function withOwnTeamLink(listed: RoomList["team"]): RoomList["team"] {
  const { at = 0, token, refused } = useTeamLink.getState();
  return at > (listed?.at ?? 0) && !refused ? { at, token } : listed;
}

function withOwnChanges(list: RoomList): RoomList {
  const { name, key } = usePreferences.getState();
  const known = useRooms.getState().rooms;
  const after = (entry?: { at: number }): number => Math.max(Date.now(), (entry?.at ?? 0) + 1);
  const rooms: Record<string, ListedRoom> = { ...list.rooms };
  for (const [id, listed] of Object.entries(list.rooms))
    if (listed.token && (!known[id] || known[id].ended === "deleted")) rooms[id] = { at: after(listed) };
  for (const [id, room = {}] of Object.entries(known)) {
    const { token, role, title, visitedAt = 0 } = room;
    const listed = list.rooms[id];
    if (!token || token === key || room.ended || room.offered || room.unshared) continue;
    const leftElsewhere = listed && !listed.token && listed.at > visitedAt;
    const changed = listed?.token !== token || (title && !listed.title);
    if (changed && !leftElsewhere) rooms[id] = { at: after(listed), token, role, title: title?.slice(0, TITLE_LENGTH) };
  }
  return {
    name: name && name !== list.name.text ? { at: after(list.name), text: name } : list.name,
    formerIds: usePerson.getState().formerIds.toSorted(),
    rooms,
    team: withOwnTeamLink(list.team),
  };
}

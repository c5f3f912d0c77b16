// Whether a room is listed is kept by the server and not in the room's document, so its members have to ask.
import { useEffect } from "react";
import { accessTo } from "../access";
import { api } from "../api";
import { useRefresh } from "../app/useRefresh";
import { usePreferences } from "../preferences";
import { rememberRoom, useRooms } from "../rooms";
import { toast } from "../ui";
import { strings } from "./listingStrings";

const ASK_EVERY_MS = 30_000;

/** Counts the requests, so that an answer from before a change cannot undo a later one. */
let asked = 0;

/** Asks whether a room is listed, and tells the person if that has changed. With no answer, what was known stands. */
export async function refreshListing(id: string): Promise<void> {
  const before = useRooms.getState().rooms[id];
  const token = !before?.ended && accessTo(before)?.token;
  if (!token) return;
  const turn = ++asked;
  const answer = await api.room(id, token).catch(() => undefined);
  const known = useRooms.getState().rooms[id];
  if (!answer || !known || turn !== asked) return;
  const { listed, announced } = answer;
  if (listed === known.listed && announced === known.announced) return;
  rememberRoom(id, { listed, announced });
  const t = strings[usePreferences.getState().language];
  if (known.listed === !listed) toast(listed ? t.becameListed : t.becameUnlisted);
}

/** Keeps what this browser knows of an open room's listing up to date. */
export function useFollowListing(id: string, online: boolean): void {
  useEffect(() => void (online && refreshListing(id)), [id, online]);
  useRefresh(() => void (online && refreshListing(id)), ASK_EVERY_MS);
}

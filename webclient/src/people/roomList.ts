// A person's list of rooms, which the server keeps encrypted so that their personal link can bring it to any device.
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { managedNonce } from "@noble/ciphers/utils.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { base64, base64urlnopad, hex } from "@scure/base";
import { api, type Role } from "../api";

/** The server takes 40 KiB, and encryption adds 40 bytes. */
const MOST_BYTES = 40_000;

/** `at` is when the entry was last changed. An entry with no token is a room that the person has left. */
export interface ListedRoom {
  at: number;
  token?: string;
  role?: Role;
  title?: string;
}

export interface RoomList {
  name: { at: number; text: string };
  formerIds: string[];
  rooms: Record<string, ListedRoom>;
  /** The person's team link. With no token, they have forgotten it. */
  team?: { at: number; token?: string };
}

export const NO_ROOMS: RoomList = { name: { at: 0, text: "" }, formerIds: [], rooms: {} };

/** Takes the later of each entry, and that of `stored` where neither is later. */
export function mergeLists(stored: RoomList, own: RoomList): RoomList {
  const rooms = { ...stored.rooms };
  for (const [id, room] of Object.entries(own.rooms)) if (room.at > (rooms[id]?.at ?? 0)) rooms[id] = room;
  return {
    name: own.name.at > stored.name.at ? own.name : stored.name,
    formerIds: [...new Set([...stored.formerIds, ...own.formerIds])],
    rooms,
    team: (own.team?.at ?? 0) > (stored.team?.at ?? 0) ? own.team : stored.team,
  };
}

/** Drops entries until the list fits on the server: first the rooms that were left, and then the oldest. */
export function fitted(list: RoomList): RoomList {
  const size = (value: unknown): number => utf8ToBytes(JSON.stringify(value)).length;
  let left = MOST_BYTES - size({ ...list, rooms: {} });
  const rooms = Object.entries(list.rooms)
    .sort(([a, first], [b, second]) => +!first.token - +!second.token || second.at - first.at || (a < b ? -1 : 1))
    .filter((entry) => (left -= size(entry)) >= 0);
  return { ...list, rooms: Object.fromEntries(rooms) };
}

function derive(secret: string, purpose: "token" | "key"): Uint8Array {
  return sha256(concatBytes(utf8ToBytes(`synapse list ${purpose}\n`), base64urlnopad.decode(secret)));
}

const cipher = (secret: string): Record<"encrypt" | "decrypt", (data: Uint8Array) => Uint8Array> =>
  managedNonce(xchacha20poly1305)(derive(secret, "key"));

/** Version 0 means that the server has no list for this secret. */
export async function fetchList(secret: string): Promise<{ version: number; list: RoomList }> {
  const { version, data } = await api.personRooms(hex.encode(derive(secret, "token")));
  if (!data) return { version, list: NO_ROOMS };
  return {
    version,
    list: JSON.parse(new TextDecoder().decode(cipher(secret).decrypt(base64.decode(data)))) as RoomList,
  };
}

/** Rejects with a 409 if the server's list is no longer at `version`. A first list needs a working token of any room. */
export async function storeList(secret: string, version: number, list: RoomList, roomToken?: string): Promise<void> {
  const data = base64.encode(cipher(secret).encrypt(utf8ToBytes(JSON.stringify(list))));
  await api.putPersonRooms(hex.encode(derive(secret, "token")), { version, data, roomToken });
}

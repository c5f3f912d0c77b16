export type Role = "owner" | "edit" | "view";
export type Links = Record<Role, string>;

export interface Granted {
  tokens: Links;
  links: Links;
}

export interface NewRoom extends Granted {
  id: string;
  url: string;
  title?: string;
}

export interface ListedRoom {
  id: string;
  title: string;
}

/** What a token of a room is told about it. A room is announced if it is listed and the server has a webhook. */
export interface RoomAccess {
  title: string;
  role: Role;
  listed: boolean;
  announced: boolean;
}

/** What a team link or the server key is told about itself. */
export interface Team {
  role: "team" | "key";
  name: string;
  announces: boolean;
}

export interface TeamLinkRow {
  id: string;
  name: string;
  createdAt: number;
}

/** A person's list of rooms, encrypted and in base64. */
interface StoredList {
  version: number;
  data: string;
}

/** The server needs one more answer before it can read a transcript. */
export interface Choice {
  option: "channel" | "dates";
  choices: string[];
}

/** The server refused a request. Status 0 means that it could not be reached. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** False where the network or a proxy failed the request. */
    readonly fromSynapse: boolean = true,
    readonly choice?: Choice,
  ) {
    super(message);
  }
}

/** Whether Synapse itself answered with one of these statuses. A proxy's own error page says nothing about a token. */
export function isRefusal(error: unknown, statuses: number[] = [401]): error is ApiError {
  return error instanceof ApiError && error.fromSynapse && statuses.includes(error.status);
}

const TIMEOUT_MS = 30_000;

export async function call<T>(
  method: string,
  path: string,
  token: string,
  body?: Blob | object,
  signal?: AbortSignal,
): Promise<T> {
  // fetch would throw on such a header, which would read as "unreachable".
  if (!/^[ -~]+$/.test(token)) throw new ApiError(401, "malformed token");
  const upload = body instanceof Blob;
  let response: Response;
  try {
    response = await fetch(`/api/${path}`, {
      method,
      headers: { Authorization: `Bearer ${token}`, "Content-Type": `application/${upload ? "octet-stream" : "json"}` },
      body: upload ? body : JSON.stringify(body),
      cache: "no-store",
      signal: upload ? signal : AbortSignal.timeout(TIMEOUT_MS),
    });
  } catch (error) {
    throw new ApiError(0, String(error), false);
  }
  if (response.ok) return (response.status === 204 ? undefined : await response.json()) as T;
  const reply = (await response.json().catch(() => ({}))) as { error?: string; code?: string } & Choice;
  const reason = reply.error ?? `HTTP ${response.status}`;
  throw new ApiError(response.status, reason, reply.error !== undefined, reply.code === "choose" ? reply : undefined);
}

const room = (id: string): string => `rooms/${encodeURIComponent(id)}`;

export const api = {
  rooms: (key: string): Promise<{ rooms: ListedRoom[] | null }> => call("GET", "rooms", key),
  createRoom: (token: string, title: string, language: string, listed: boolean): Promise<NewRoom> =>
    call("POST", "rooms", token, { title, language, listed }),
  room: (id: string, token: string): Promise<RoomAccess> => call("GET", room(id), token),
  setTitle: (id: string, token: string, title: string): Promise<void> => call("PATCH", room(id), token, { title }),
  links: (id: string, token: string): Promise<Granted> => call("GET", `${room(id)}/links`, token),
  renew: (id: string, token: string, role: Role, ownerToken?: string): Promise<Granted> =>
    call("POST", `${room(id)}/links`, token, { role, ownerToken }),
  redact: (id: string, token: string, message: string, signature: string): Promise<void> =>
    call("POST", `${room(id)}/redactions`, token, { message, signature }),
  personRooms: (listToken: string): Promise<StoredList> => call("GET", "person/rooms", listToken),
  putPersonRooms: (listToken: string, list: StoredList & { roomToken?: string }): Promise<StoredList> =>
    call("PUT", "person/rooms", listToken, list),
  setListed: (id: string, token: string, listed: boolean): Promise<void> =>
    call("PUT", `${room(id)}/listing`, token, { listed }),
  team: (token: string): Promise<Team> => call("GET", "team", token),
  teamLinks: (key: string): Promise<{ links: TeamLinkRow[] | null }> => call("GET", "team-links", key),
  createTeamLink: (key: string, name: string): Promise<TeamLinkRow & { token: string }> =>
    call("POST", "team-links", key, { name }),
  startupTeamLink: (key: string): Promise<TeamLinkRow & { token: string }> => call("POST", "team-links/startup", key),
  revokeTeamLink: (key: string, id: string): Promise<void> =>
    call("DELETE", `team-links/${encodeURIComponent(id)}`, key),
  deleteRoom: (id: string, token: string): Promise<void> => call("DELETE", room(id), token),
};

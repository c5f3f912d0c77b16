import { call } from "../api";
import { EMPTY } from "../core/patch";
import type { Latest, Message, RoomView, Snapshot } from "../core/types";
import { hiddenIn } from "./carryover";
import type { RoomDocument } from "./document";
import { DocumentStorage, hasDocument } from "./storage";

// The latest messages are shown while a room loads. They come from this device if it has a copy of the room, and
// otherwise from the server, so they are never newer than what replaces them. graphcore picks them in both cases.

/** Someone else's new message is saved after this long. Anything else, such as an edit, is saved at once. */
const SAVE_MESSAGES_MS = 250;

/** It is under the room's key, so that erasing the document erases it too. */
const keyOf = (room: string): string[] => [room, "latest"];

/** Resolves with undefined if neither this device nor the server gives them. Only a `visited` room waits for storage. */
export async function loadLatest(
  room: string,
  token: string | undefined,
  visited: boolean,
): Promise<Latest | undefined> {
  // This device, or a server that was restored from a backup, may have words that are known to be redacted.
  if (hiddenIn(room).length > 0) return undefined;
  const [stored, hasCopy] = visited
    ? await Promise.all([new DocumentStorage().load(keyOf(room)), hasDocument(room)])
    : [];
  if (stored) return JSON.parse(new TextDecoder().decode(stored)) as Latest;
  if (hasCopy || !token) return undefined;
  return call<Latest | undefined>("GET", `rooms/${room}/latest`, token);
}

/** Saves the latest messages of a view now and as they change, for as long as a copy is open. */
export function keepLatest(room: string, me: string, view: RoomView, { storage, closed }: RoomDocument): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let before = view.getSnapshot();
  function save(): void {
    clearTimeout(timer);
    timer = undefined;
    // A view that fails says so itself.
    view.latest().then(
      (latest) => storage.save(keyOf(room), latest),
      () => undefined,
    );
  }
  const unsubscribe = view.subscribe(() => {
    const now = view.getSnapshot();
    if (now.reviews !== before.reviews || now.room !== before.room || now.members !== before.members) save();
    else if (now.messages.length !== before.messages.length) {
      if (now.messages.at(-1)?.author === me) save();
      else timer ??= setTimeout(save, SAVE_MESSAGES_MS);
    }
    before = now;
  });
  closed.addEventListener("abort", () => {
    clearTimeout(timer);
    unsubscribe();
  });
  save();
}

/** A snapshot that is not `ready`. Its turns count from its own first message, and a quoted one has none. */
export function snapshotOf({ room, closed, members = [], messages = [], quoted = [] }: Latest): Snapshot {
  const shown = messages.map((message, at): Message => ({ ...message, turn: at + 1, state: "unread" }));
  const earlier = quoted.map((message): Message => ({ ...message, turn: 0, state: "unread" }));
  return {
    ...EMPTY,
    room,
    closed,
    members: new Map(members.map((member) => [member.id, member])),
    messages: shown,
    messageById: new Map([...earlier, ...shown].map((message) => [message.id, message])),
  };
}

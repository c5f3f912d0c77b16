import { base64, base64urlnopad } from "@scure/base";
import type { ComposedEntry, RoomView } from "../core";
import type { Person } from "./identity";
import { shownAs } from "./members";

/** Has the view sign with a secret from now on. `room` is the room's first id. */
export function signIn(
  view: RoomView,
  room: string,
  { secret, device }: Pick<Person, "secret" | "device">,
): Promise<string> {
  return view.signIn({ secret: base64.encode(base64urlnopad.decode(secret)), device, room });
}

/** Composes the reviews that join to a person the ids that they once had in a room. A join that was undone stays undone. */
export async function composeJoins(view: RoomView, room: string, person: Person): Promise<ComposedEntry[]> {
  const { members, reviews } = view.getSnapshot();
  const { member: into, device, formerIds, formerKeys = {} } = person;
  const joins: ComposedEntry[] = [];
  for (const member of [...formerIds, ...Object.keys(formerKeys)]) {
    const asked = reviews.some(
      (review) =>
        review.action === "join" && review.member === member && review.into === into && review.author === into,
    );
    if (asked || !members.has(member) || shownAs(members, member) === shownAs(members, into)) continue;
    const join = { action: "join", member, into } as const;
    joins.push(await view.composeReview(into, join));
    const secret = formerKeys[member];
    if (!secret) continue;
    // Two keys are joined only if both sign. The calls go together, so that no other is signed with the former key.
    const [, consent] = await Promise.all([
      signIn(view, room, { secret, device }),
      view.composeReview(member, join),
      signIn(view, room, person),
    ]);
    joins.push(consent);
  }
  return joins;
}

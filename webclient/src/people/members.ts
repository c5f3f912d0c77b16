import { useCallback } from "react";
import type { Snapshot } from "../core";
import { useRoom, useView } from "../room/useRoom";
import { usePerson } from "./identity";

/** The member that an id has been joined to, or else that id. */
export function shownAs(members: Snapshot["members"], member: string): string {
  return members.get(member)?.joinedTo ?? member;
}

/**
 * Gives a function that says whether a member is shown as the reader. That gives no right over their entries: for
 * that, compare with `room.me`. A former id counts by itself, since a viewer cannot post the join.
 */
export function useIsMe(): (member: string) => boolean {
  const { me, role } = useRoom();
  const members = useView((snapshot) => snapshot.members);
  const formerIds = usePerson((person) => person.formerIds);
  return useCallback(
    (member) => shownAs(members, member) === shownAs(members, me) || (role === "view" && formerIds.includes(member)),
    [members, me, role, formerIds],
  );
}

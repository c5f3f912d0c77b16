import { followClaims } from "../across/errands";
import { Refused, type ReviewAction } from "../core";
import { useStrings } from "../i18n";
import { useRoom } from "../room/useRoom";
import { toast } from "../ui";
import { strings } from "./strings";

/**
 * Makes a review, or several that belong together, and resolves with the id of the first. It resolves with undefined
 * once `refused` has been told why not.
 */
export type MakeReview = (
  actions: ReviewAction | ReviewAction[],
  refused?: (explanation: string) => void,
) => Promise<string | undefined>;

/** A review of an item is acknowledged in passing, with a way to undo it. */
export function useReview(): MakeReview {
  const t = useStrings(strings);
  const room = useRoom();
  const make: MakeReview = async (actions, refused = toast) => {
    const all = [actions].flat();
    const made: string[] = [];
    const before = room.view.getSnapshot();
    try {
      for (const action of all) made.push(await room.review(action));
      followClaims(room.id, room.me, before, room.view.getSnapshot());
      const done = all[0] && (t.done as Partial<Record<ReviewAction["action"], string>>)[all[0].action];
      const undo = (): void => void make(made.map((review) => ({ action: "undo", review })));
      if (done) toast(done, { label: t.undo, run: undo });
      return made[0];
    } catch (error) {
      refused(error instanceof Refused ? t.refusals[error.code] : t.failed(String(error)));
      return undefined;
    }
  };
  return make;
}

import { Refused, type ReviewAction } from "../core";
import { useStrings } from "../i18n";
import { useRoom } from "../room/useRoom";
import { toast } from "../ui";
import { strings } from "./strings";

/** Makes a review and resolves with its id, or with undefined once `refused` has been told why not. */
export type MakeReview = (action: ReviewAction, refused?: (explanation: string) => void) => Promise<string | undefined>;

/** Gives the function that makes reviews. A toast confirms each review of an item, and offers to undo it. */
export function useReview(): MakeReview {
  const t = useStrings(strings);
  const room = useRoom();
  const make: MakeReview = async (action, refused = toast) => {
    try {
      const review = await room.review(action);
      const done = (t.done as Partial<Record<ReviewAction["action"], string>>)[action.action];
      if (done) toast(done, { label: t.undo, run: () => void make({ action: "undo", review }) });
      return review;
    } catch (error) {
      refused(error instanceof Refused ? t.refusals[error.code] : t.failed(String(error)));
      return undefined;
    }
  };
  return make;
}

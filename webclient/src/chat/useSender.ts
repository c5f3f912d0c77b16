import { useEffect, useEffectEvent } from "react";
import type { StoreApi } from "zustand";
import { Refused } from "../core";
import { useStrings } from "../i18n";
import { useReview } from "../reviews/useReview";
import { useSession } from "../room/useSession";
import type { Queued } from "../sync/queue";
import { toast } from "../ui";
import { commandIn } from "./completions";
import type { Draft } from "./draft";
import { strings } from "./strings";

/** Sends the queued messages in order, those of an earlier visit too. One that is refused goes back to the draft. */
export function useSender(draft: StoreApi<Draft>): void {
  const t = useStrings(strings);
  const session = useSession();
  const make = useReview();

  /** A command is sent as a message without its first word, and a review that marks that message. */
  const send = useEffectEvent(async (queued: Queued) => {
    try {
      // A command refers to the room's members and items.
      await session.loaded;
      const mark = commandIn(queued.text) && (await session.view.command(queued.text));
      await session.post(queued, mark?.text ?? queued.text, mark && ((message) => make({ ...mark, message })));
    } catch (error) {
      // After any other failure the page says so, and the message stays queued for the next visit.
      if (!(error instanceof Refused)) return;
      draft.setState(({ text }) => ({ text: text ? `${text}\n${queued.text}` : queued.text, replyTo: queued.replyTo }));
      session.queue.remove(queued);
      toast(t.failed(error.message));
    }
  });
  useEffect(() => session.queue.follow((queued) => send(queued)), [session]);
}

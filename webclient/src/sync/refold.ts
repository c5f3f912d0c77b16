import type { Entry, RoomView } from "../core";
import { type Carryover, missingFrom, redactedIn } from "./carryover";
import type { RoomDocument } from "./document";
import type { Outbox } from "./outbox";

/** The parts of a session that hold entries. */
interface Holdings {
  view: RoomView;
  document: RoomDocument;
  outbox: Outbox;
}

/** Whether the outbox has entries that the copy lacks, in a room where something has been redacted. */
export function mayRestateRedacted({ document, outbox }: Holdings): boolean {
  return outbox.all().some((entry) => !document.holds(entry)) && redactedIn(document.written()).length > 0;
}

/**
 * Folds again all that a browser holds of a room, less the words of the messages that it knows to be redacted. Unsent
 * and carried entries that hold those words are dropped. It resolves with what is left of the copy and the carried
 * entries.
 */
export async function refold({ view, document, outbox }: Holdings, carryover: Carryover): Promise<Entry[]> {
  const [copy, unsent] = [document.entries(), outbox.all()];
  const carried = missingFrom(copy, carryover.entries);
  const stillInCopy = carryover.hidden;
  const messages = carried.length + unsent.length > 0 ? stillInCopy.concat(redactedIn(copy)) : stillInCopy;

  const kept = await view.redact(copy.concat(carried, unsent), messages);
  const keptUnsent = kept.splice(copy.length + carried.length);
  const keptCarried = kept.splice(copy.length);
  outbox.remove(unsent.filter(({ text }, at) => keptUnsent[at]?.text !== text));
  carryover.keep(missingFrom([], keptCarried));

  // A copy that the server has redacted stays as it is: another pass would drop the syntheses written since.
  const left = (stillInCopy.length > 0 ? kept : copy).concat(keptCarried);
  // Entries may have arrived meanwhile. While any message is hidden, the session adds those itself, after this.
  const known = new Set(copy.map(({ text }) => text));
  const arrived = carryover.hidden.length > 0 ? [] : document.entries().filter(({ text }) => !known.has(text));
  await view.replace(left.concat(arrived, outbox.all()));
  return left;
}

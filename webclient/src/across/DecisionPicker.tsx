import { type ReactNode, useState } from "react";
import { isRefusal } from "../api";
import { useStrings } from "../i18n";
import { useRoom } from "../room/useRoom";
import { readDecision, searchDecisions, similarDecisions } from "../team/client";
import { Field } from "../ui";
import { looksLikeAddress, readAddress } from "./address";
import { useAsked, useLogTokenHere } from "./answers";
import { type Named, Whereabouts } from "./OtherDecision";
import { strings } from "./strings";

const TYPING_PAUSE_MS = 200;
const MOST_LISTED = 30;

interface DecisionPickerProps {
  /** Until the person types, the decisions that resemble these words are listed first. */
  like: string;
  chosen?: Named;
  onChoose: (decision?: Named) => void;
}

const same = (a: Named, b?: Named): boolean => a.room === b?.room && a.id === b.id;

/** A choice of a decision in another room, by words to search the log for or by its address. */
export function DecisionPicker({ like, chosen, onChoose }: DecisionPickerProps): ReactNode {
  const t = useStrings(strings);
  const { id: here } = useRoom();
  const token = useLogTokenHere();
  const [text, setText] = useState("");
  const isAddress = looksLikeAddress(text);
  const pasted = readAddress(text);

  async function find(): Promise<Named[]> {
    if (pasted) return [await readDecision(pasted.room, pasted.id, token)].filter((found) => !!found);
    if (isAddress || !token) return [];
    const [similar, { decisions }] = await Promise.all([
      text ? [] : similarDecisions(like, here),
      searchDecisions({ q: text, limit: String(MOST_LISTED) }, token).catch((error: unknown) => {
        // The log refuses a search that has no word, or too many.
        if (isRefusal(error, [400])) return { decisions: [] };
        throw error;
      }),
    ]);
    return [...similar, ...decisions.filter((decision) => !similar.some((other) => same(decision, other)))];
  }
  const answer = useAsked(`find ${text}`, find, { waits: [text ? TYPING_PAUSE_MS : 0, null] });
  // A decision that the reader may not see can be cited all the same, if its address is one of this server's.
  const found = pasted?.here && !answer?.value.length ? [pasted] : (answer?.value ?? []);
  const listed: Named[] = found.filter(({ room }) => room !== here);

  function type(next: string): void {
    const address = readAddress(next);
    setText(next);
    onChoose(address?.here && address.room !== here ? address : undefined);
  }
  function whyEmpty(): string {
    if (pasted) return pasted.room === here ? t.sameRoom : answer ? t.otherServer : t.searching;
    if (isAddress) return t.notAnAddress;
    if (!token) return t.noTeamLink;
    return answer ? t.noneFound : t.searching;
  }

  return (
    <>
      <Field label={t.find}>
        <input
          type="search"
          data-autofocus
          maxLength={300}
          value={text}
          onChange={({ target }) => type(target.value)}
        />
      </Field>
      <div role="radiogroup" aria-label={t.otherDecision} className="h-44 overflow-y-auto rounded-lg border p-1">
        {listed.length === 0 && (
          <p role="status" className="p-3 text-center text-muted">
            {whyEmpty()}
          </p>
        )}
        {listed.map((decision) => (
          <label
            key={`${decision.room} ${decision.id}`}
            className="relative flex cursor-pointer items-center gap-2 rounded-md p-1.5 hover:bg-sunken has-checked:bg-accent-soft"
          >
            <input
              type="radio"
              name="other"
              // The address of a decision that was merged gives the one that it went into.
              checked={pasted ? !!chosen : same(decision, chosen)}
              onChange={() => onChoose(decision)}
              className="size-4 shrink-0 accent-accent"
            />
            <span className="min-w-0 wrap-anywhere">
              <bdi>{decision.name || t.unnamed}</bdi> <Whereabouts {...decision} />
            </span>
          </label>
        ))}
      </div>
    </>
  );
}

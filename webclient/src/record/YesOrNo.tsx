import { Check, X } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import type { Suggestion } from "../core";
import { useStrings } from "../i18n";
import { Quote, useReview } from "../reviews";
import { Button } from "../ui";
import { keepFocus } from "./keepFocus";
import { strings } from "./strings";

interface YesOrNoProps {
  suggestion: Suggestion;
  /** It has been answered, and the record has yet to follow. */
  answered?: boolean;
  /** The line above already shows these words, so a quote that is no more than them is left out. */
  shown?: string;
}

/** A suggestion's quotes, and its two answers. Y and N give them while either button has the focus. */
export function YesOrNo({ suggestion, answered, shown }: YesOrNoProps): ReactNode {
  const t = useStrings(strings);
  const make = useReview();
  const { kind: type, text, sources } = suggestion;
  const { message, quote } = sources[0]!;
  const yes = (): void => void (answered || make({ action: "mark", message, type, text: quote, name: text }));
  const no = (): void => void (answered || make({ action: "decline", message, type }));
  function press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (event.key === t.yes.charAt(0).toLowerCase()) yes();
    else if (event.key === "n") no();
  }
  const quotes = sources.filter(({ quote }) => !shown?.toLowerCase().includes(quote.toLowerCase())).slice(0, 2);
  return (
    <div ref={keepFocus} className="suggestion flex flex-col gap-1.5 pt-1 pb-2 text-sm print:hidden">
      {quotes.map((source) => (
        <Quote key={source.message} source={source} />
      ))}
      <div role="group" aria-label={text} className="flex gap-1.5" onKeyDown={press}>
        <Button size="sm" icon={Check} aria-disabled={answered} aria-keyshortcuts={t.yes.charAt(0)} onClick={yes}>
          {t.yes}
        </Button>
        <Button size="sm" icon={X} aria-disabled={answered} aria-keyshortcuts="N" onClick={no}>
          {t.no}
        </Button>
      </div>
    </div>
  );
}

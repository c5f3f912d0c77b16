import { type ComponentProps, type KeyboardEvent, type ReactNode, type RefObject, useId, useState } from "react";
import { useStrings } from "../i18n";
import { useView } from "../room/useRoom";
import { commandIn, type Completion, completionsOf } from "./completions";
import { strings } from "./strings";

interface Completions {
  /** The choices, or else what the command in the box will do. */
  hints: ReactNode;
  boxProps: ComponentProps<"textarea">;
  /** Acts on a key if the list of choices takes it, and says whether it did. */
  press: (event: KeyboardEvent) => boolean;
}

/** Completes commands and names in the composer. `onChange` is given the box's text after each completion. */
export function useCompletions(
  box: RefObject<HTMLTextAreaElement | null>,
  text: string,
  onChange: (text: string) => void,
): Completions {
  const t = useStrings(strings);
  const id = useId();
  const members = useView((snapshot) => snapshot.members);
  /** How many characters follow the caret. Typing leaves that as it is. */
  const [tail, setTail] = useState(0);
  /** Where the arrow keys have led, and whether Escape has closed the list. Both last until the text changes. */
  const [keyed, setKeyed] = useState({ text, at: 0, closed: false });
  if (keyed.text !== text) setKeyed({ text, at: 0, closed: false });
  const caret = Math.max(text.length - tail, 0);
  const choices = keyed.closed ? [] : completionsOf(text.slice(0, caret), members.values());
  const at = Math.min(keyed.at, choices.length - 1);
  const current = choices[at];
  const command = commandIn(text);

  function take({ start, word }: Completion): void {
    if (!box.current) return;
    box.current.setRangeText(`${word} `, start, caret, "end");
    onChange(box.current.value);
  }

  function press(event: KeyboardEvent): boolean {
    if (!current || event.shiftKey) return false;
    if (event.key === "Enter" || event.key === "Tab") take(current);
    else if (event.key === "ArrowDown") setKeyed({ ...keyed, at: (at + 1) % choices.length });
    else if (event.key === "ArrowUp") setKeyed({ ...keyed, at: (at || choices.length) - 1 });
    else if (event.key === "Escape") setKeyed({ ...keyed, closed: true });
    else return false;
    event.preventDefault();
    return true;
  }

  const hints = current ? (
    <ul id={id} role="listbox" aria-label={t.completions} className="border-b p-1">
      {choices.map((choice, index) => (
        <li
          key={choice.word}
          id={`${id}-${index}`}
          role="option"
          aria-selected={index === at}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => take(choice)}
          className="flex min-h-8 cursor-pointer items-center gap-2 rounded-lg px-2 hover:bg-sunken aria-selected:bg-accent-soft"
        >
          <bdi className="min-w-16 truncate font-medium">{choice.word}</bdi>{" "}
          {choice.kind && <span className="min-w-0 flex-1 text-xs text-muted">{t.commands[choice.kind]}</span>}
        </li>
      ))}
    </ul>
  ) : (
    command && (
      <p id={id} className="border-b px-3 py-1.5 text-xs text-muted">
        {t.commands[command]}
      </p>
    )
  );
  return {
    hints,
    press,
    boxProps: {
      "aria-autocomplete": "list",
      "aria-controls": current && id,
      "aria-activedescendant": current && `${id}-${at}`,
      "aria-describedby": !current && command ? id : undefined,
      onSelect: ({ currentTarget }) => setTail(currentTarget.value.length - currentTarget.selectionEnd),
    },
  };
}

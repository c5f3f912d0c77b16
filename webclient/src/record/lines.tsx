import { type ComponentProps, type ReactNode, useState } from "react";
import type { ExtraProps } from "react-markdown";
import { useView } from "../room/useRoom";
import { anchorIn, textOf } from "./anchors";
import { DecisionTools, LineTools } from "./LineTools";
import { YesOrNo } from "./YesOrNo";

/** The record cuts a suggestion short at about this many characters. */
const SHOWN_OF_SUGGESTION = 190;

const lettersOf = (text: string): string => text.replace(/\P{L}/gu, "");

/** A list item of the record, with the controls for what it is about. */
export function Line({ node, children }: ComponentProps<"li"> & ExtraProps): ReactNode {
  const anchor = anchorIn(node);
  return (
    <li>
      {anchor?.kind === "item" && <LineTools id={anchor.id} />}
      {children}
      {anchor?.kind === "suggestion" && <SuggestionTools id={anchor.id} line={textOf(node)} />}
    </li>
  );
}

/** A heading of the record. A decision's has its controls beside it, where they are no part of the heading's name. */
export function HeadingLine({ node, children }: { children: ReactNode } & ExtraProps): ReactNode {
  const anchor = anchorIn(node);
  if (!anchor) return children;
  return (
    <>
      <div className="heading-line">
        {children}
        <LineTools id={anchor.id} />
      </div>
      <DecisionTools id={anchor.id} />
    </>
  );
}

/** The buttons stay until the record follows an answer. The next suggestion then takes them over, with the focus. */
function SuggestionTools({ id, line }: { id: string; line: string }): ReactNode {
  const present = useView(({ notes }) => {
    // One message can give several suggestions of a kind, and only their words tell them apart.
    const found = notes.suggestions.filter(({ kind, sources }) => `${kind} ${sources[0]?.message}` === id);
    return (
      found.find(({ text }) => lettersOf(line).includes(lettersOf(text.slice(0, SHOWN_OF_SUGGESTION / 2)))) ?? found[0]
    );
  });
  const [last, setLast] = useState(present);
  if (present && present !== last) setLast(present);
  return last && <YesOrNo suggestion={last} answered={!present} shown={last.text.slice(0, SHOWN_OF_SUGGESTION)} />;
}

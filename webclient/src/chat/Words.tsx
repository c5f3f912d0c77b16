import { Children, createContext, Fragment, type ReactNode, use, useMemo } from "react";
import { splitAddresses, splitMatches } from "./text";

export const PARAGRAPH = "overflow-hidden leading-normal wrap-anywhere whitespace-pre-wrap";

/** Only the selected message's addresses are tab stops, so that Tab does not walk through the whole history. */
export const WordsContext = createContext({ query: "", tabbable: false });

/** Shows the texts among its children with their web addresses clickable, and the search's matches marked. */
export function Words({ children }: { children: ReactNode }): ReactNode {
  return Children.map(children, (child) => (typeof child === "string" ? <Run text={child} /> : child));
}

function Run({ text }: { text: string }): ReactNode {
  const { query, tabbable } = use(WordsContext);
  const runs = useMemo(() => splitAddresses(text), [text]);
  const marked = (run: string): ReactNode =>
    splitMatches(run, query).map((piece, index) =>
      index % 2 ? (
        <mark key={index} className="rounded-xs bg-amber-300 text-black">
          {piece}
        </mark>
      ) : (
        piece
      ),
    );
  return runs.map((run, index) =>
    run.href ? (
      <a
        key={index}
        href={run.href}
        tabIndex={tabbable ? 0 : -1}
        target="_blank"
        rel="noopener noreferrer"
        className="text-accent underline underline-offset-2"
      >
        {marked(run.text)}
      </a>
    ) : (
      <Fragment key={index}>{marked(run.text)}</Fragment>
    ),
  );
}

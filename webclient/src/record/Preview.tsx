import { memo, useDeferredValue, useMemo, type ComponentProps, type MouseEvent, type ReactNode } from "react";
import Markdown, { type Components, type ExtraProps } from "react-markdown";

import { Diagram } from "./Diagram";
import "./record.css";
import { sectionsOf } from "./sections";

/** Keeps headings' ids, which come from people's words, apart from the page's own. */
const ID_PREFIX = "record-";

const components: Components = {
  a: Link,
  pre: CodeBlock,
  // The page has its own h1.
  h1: ({ children }) => <h2 className="record-title">{children}</h2>,
  h2: "h3",
  h3: ({ children }) => <h4 id={turnId(children)}>{children}</h4>,
  h4: ({ children }) => <h5 id={turnId(children)}>{children}</h5>,
};

/** The record links only to headings such as "Turn 12", by the names that GitHub gives them. */
function turnId(heading: ReactNode): string | undefined {
  const isTurn = typeof heading === "string" && /^[a-z]+ \d+$/i.test(heading);
  return isTurn ? ID_PREFIX + heading.toLowerCase().replace(" ", "-") : undefined;
}

/** The record, rendered. It is built as elements, with no HTML or images of its own, so people's text stays text. */
export function Preview({ markdown, language }: { markdown: string; language: string }): ReactNode {
  // A deferred render yields between sections, so a long record does not hold up typing.
  const shown = useDeferredValue(markdown, "");
  const sections = useMemo(() => sectionsOf(shown), [shown]);
  return (
    <article lang={language || undefined} className="record" aria-busy={shown !== markdown}>
      {sections.map((section, index) => (
        <Section key={index} markdown={section} />
      ))}
    </article>
  );
}

const Section = memo(function Section({ markdown }: { markdown: string }): ReactNode {
  return (
    <Markdown components={components} disallowedElements={["img"]}>
      {markdown}
    </Markdown>
  );
});

function Link({ href = "", children }: ComponentProps<"a">): ReactNode {
  if (!href.startsWith("#")) {
    return (
      <a href={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    );
  }
  const id = ID_PREFIX + href.slice(1);
  // The address's fragment is kept for the room's token.
  const follow = (event: MouseEvent): void => {
    event.preventDefault();
    const heading = document.getElementById(id);
    heading?.setAttribute("tabindex", "-1");
    heading?.focus({ preventScroll: true });
    heading?.scrollIntoView({ block: "center" });
  };
  return (
    <a href={`#${id}`} onClick={follow}>
      {children}
    </a>
  );
}

function CodeBlock({ node, children }: ComponentProps<"pre"> & ExtraProps): ReactNode {
  const code = node?.children[0];
  const text =
    code?.type === "element" && String(code.properties.className) === "language-mermaid" ? code.children[0] : undefined;
  return text?.type === "text" ? <Diagram source={text.value} /> : <pre>{children}</pre>;
}

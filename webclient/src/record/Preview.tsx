import { ArrowUp } from "lucide-react";
import { memo, useDeferredValue, useMemo, useState, type ComponentProps, type MouseEvent, type ReactNode } from "react";
import Markdown, { type Components, type ExtraProps } from "react-markdown";

import { useStrings } from "../i18n";
import { Button } from "../ui";
import { anchorOf } from "./anchors";
import { Diagram } from "./Diagram";
import { HeadingLine, Line } from "./lines";
import "./record.css";
import { sectionsOf } from "./sections";
import { strings } from "./strings";

/** Keeps headings' ids, which come from people's words, apart from the page's own. */
const ID_PREFIX = "record-";

const components: Components = {
  a: Link,
  pre: CodeBlock,
  li: Line,
  // The page has its own h1.
  h1: ({ children }) => <h2 className="record-title">{children}</h2>,
  h2: "h3",
  h3: ({ node, children }) => (
    <HeadingLine node={node}>
      <h4 id={turnId(children)}>{children}</h4>
    </HeadingLine>
  ),
  h4: ({ node, children }) => (
    <HeadingLine node={node}>
      <h5 id={turnId(children)}>{children}</h5>
    </HeadingLine>
  ),
};

/** The record links only to headings such as "Turn 12", by the names that GitHub gives them. */
function turnId(heading: ReactNode): string | undefined {
  const isTurn = typeof heading === "string" && /^[a-z]+ \d+$/i.test(heading);
  return isTurn ? ID_PREFIX + heading.toLowerCase().replace(" ", "-") : undefined;
}

/** The record, rendered. It is built as elements, with no HTML or images of its own, so people's text stays text. */
export function Preview({ markdown, language }: { markdown: string; language: string }): ReactNode {
  const t = useStrings(strings);
  // A deferred render yields between sections, so changes to a long record do not hold up typing.
  const shown = useDeferredValue(markdown);
  const sections = useMemo(() => keyed(sectionsOf(shown)), [shown]);
  const [followed, setFollowed] = useState<HTMLElement>();

  // The address's fragment is kept for the room's token.
  function follow(event: MouseEvent): void {
    const link = (event.target as Element).closest("a");
    if (!link || link.target) return;
    event.preventDefault();
    const heading = document.getElementById(link.hash.slice(1));
    if (!heading) return;
    heading.tabIndex = -1;
    bringUp(heading);
    setFollowed(link);
  }

  return (
    <>
      <article lang={language || undefined} className="record" aria-busy={shown !== markdown} onClick={follow}>
        {sections.map(([key, section]) => (
          <Section key={key} markdown={section} />
        ))}
      </article>
      {followed && (
        <div className="pointer-events-none sticky bottom-4 flex justify-center print:hidden">
          <Button
            icon={ArrowUp}
            className="pointer-events-auto shadow-float"
            onClick={() => {
              bringUp(followed);
              setFollowed(undefined);
            }}
          >
            {t.back}
          </Button>
        </div>
      )}
    </>
  );
}

/** Keys each section by its item or its heading, so that it keeps the focus when a section is added above it. */
function keyed(sections: string[]): [key: string, section: string][] {
  const counts = new Map<string, number>();
  return sections.map((section) => {
    const heading = section.slice(0, section.indexOf("\n"));
    const name = /#item-\w+/.exec(heading)?.[0] ?? heading;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return [`${counts.get(name)} ${name}`, section];
  });
}

const Section = memo(function Section({ markdown }: { markdown: string }): ReactNode {
  return (
    <Markdown components={components} disallowedElements={["img"]}>
      {markdown}
    </Markdown>
  );
});

/**
 * The core writes four kinds of link: an anchor, one to a quote further down, the path of a decision in another room,
 * and a web address that shows where it leads.
 */
function Link({ href = "", children }: ComponentProps<"a">): ReactNode {
  if (anchorOf(href)) return null;
  if (href.startsWith("#")) return <a href={`#${ID_PREFIX}${href.slice(1)}`}>{children}</a>;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

function bringUp(element: HTMLElement): void {
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: "center" });
}

function CodeBlock({ node, children }: ComponentProps<"pre"> & ExtraProps): ReactNode {
  const code = node?.children[0];
  const text =
    code?.type === "element" && String(code.properties.className) === "language-mermaid" ? code.children[0] : undefined;
  return text?.type === "text" ? <Diagram source={text.value} /> : <pre>{children}</pre>;
}

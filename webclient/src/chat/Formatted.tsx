import { type ComponentProps, createContext, memo, type ReactNode, use } from "react";
import Markdown, { type Components, type ExtraProps } from "react-markdown";
import { PARAGRAPH, Words } from "./Words";

/** These constructs stay as they were typed. So there is no HTML, no image, and no address that hides where it leads. */
const KEPT_AS_TEXT = [
  ...["htmlFlow", "htmlText", "characterReference"],
  ...["labelStartImage", "labelStartLink", "definition", "autolink"],
  ...["headingAtx", "setextUnderline", "thematicBreak", "blockQuote", "codeIndented"],
];

/** A remark plugin, which gives the parser an extension. */
function keepAsText(this: { data: (key: string, value: unknown) => unknown }): void {
  this.data("micromarkExtensions", [{ disable: { null: KEPT_AS_TEXT } }]);
}

const SourceContext = createContext("");

/** Two underscores are more often part of a name, such as `__init__.py`, than emphasis. */
function Strong({ node, children }: ComponentProps<"strong"> & ExtraProps): ReactNode {
  const words = <Words>{children}</Words>;
  if (use(SourceContext).charAt(node?.position?.start.offset ?? -1) === "_") return <>__{words}__</>;
  return <strong className="font-semibold">{words}</strong>;
}

const components: Components = {
  p: ({ children }) => (
    <p dir="auto" className={PARAGRAPH}>
      <Words>{children}</Words>
    </p>
  ),
  ul: ({ children }) => <ul className="list-disc pl-5">{children}</ul>,
  ol: ({ children, start }) => (
    <ol start={start} className="list-decimal pl-6">
      {children}
    </ol>
  ),
  li: ({ children }) => (
    <li>
      <Words>{children}</Words>
    </li>
  ),
  em: ({ children }) => (
    <em>
      <Words>{children}</Words>
    </em>
  ),
  strong: Strong,
  pre: ({ children }) => <pre className="rounded-lg bg-sunken px-3 py-2 whitespace-pre-wrap *:p-0">{children}</pre>,
  code: ({ children }) => (
    <code className="rounded bg-sunken px-1 text-[0.9em]">
      <Words>{children}</Words>
    </code>
  ),
};

/** A message with its code, lists and emphasis. */
export const Formatted = memo(function Formatted({ text }: { text: string }): ReactNode {
  return (
    <div dir="auto" className="flex flex-col gap-1.5 overflow-hidden leading-normal wrap-anywhere">
      <SourceContext value={text}>
        <Markdown remarkPlugins={[keepAsText]} components={components}>
          {text}
        </Markdown>
      </SourceContext>
    </div>
  );
});

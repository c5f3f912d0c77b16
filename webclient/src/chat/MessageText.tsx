import { lazy, type ReactNode, Suspense, useMemo } from "react";
import { ErrorBoundary } from "react-error-boundary";
import type { Message } from "../core";
import { MessageWords } from "../people/MessageWords";
import { isMarkdown } from "./text";
import { PARAGRAPH, Words, WordsContext } from "./Words";

// The markdown library is no part of the first load. A message shows as it was typed until the library has come.
const Formatted = lazy(async () => ({ default: (await import("./Formatted")).Formatted }));

interface MessageTextProps {
  message: Message;
  query: string;
  tabbable: boolean;
}

export function MessageText({ message, query, tabbable }: MessageTextProps): ReactNode {
  const { text, withdrawn, edited } = message;
  const formatted = useMemo(() => !withdrawn && isMarkdown(text), [text, withdrawn]);
  const plain = (
    <p dir="auto" className={PARAGRAPH}>
      <MessageWords message={message}>
        <Words>{text}</Words>
      </MessageWords>
    </p>
  );
  return (
    <div className="min-w-0 grow max-sm:text-[15px]">
      <WordsContext value={{ query, tabbable }}>
        {formatted ? (
          <ErrorBoundary fallback={plain}>
            <Suspense fallback={plain}>
              <Formatted text={text} />
              {edited && <MessageWords message={message}>{null}</MessageWords>}
            </Suspense>
          </ErrorBoundary>
        ) : (
          plain
        )}
      </WordsContext>
    </div>
  );
}

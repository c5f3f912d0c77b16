import { useEffect, useState } from "react";
import { useRefresh } from "./useRefresh";

const REFRESH_MS = 30_000;
const SOON_MS = 2000;

export interface Answer<T> {
  /** The latest answer. While `busy`, it is the answer to the question before. */
  value?: T;
  error?: Error;
  busy: boolean;
  askAgain: () => void;
}

/**
 * Keeps a page's answer from the server fresh. A new `ask` is a new question, so it must come from `useCallback`.
 * An answer that is `unfinished` is asked for again sooner.
 */
export function useAnswer<T>(ask: () => Promise<T>, unfinished?: (value: T) => boolean): Answer<T> {
  const [last, setLast] = useState<{ to?: typeof ask; attempt?: number; value?: T; error?: Error }>({});
  const [attempt, setAttempt] = useState(0);
  const askAgain = (): void => setAttempt((count) => count + 1);
  useEffect(() => {
    let wanted = true;
    ask().then(
      (value) => wanted && setLast({ to: ask, attempt, value }),
      (error: Error) => wanted && setLast({ to: ask, attempt, error }),
    );
    return () => void (wanted = false);
  }, [ask, attempt]);
  const busy = last.to !== ask;
  // A refresh waits for the request before it, or a slow server's answers would all come too late to be shown.
  const refresh = (): void => void (!busy && last.attempt === attempt && askAgain());
  useRefresh(refresh, last.value !== undefined && unfinished?.(last.value) ? SOON_MS : REFRESH_MS);
  return { value: last.value, error: busy ? undefined : last.error, busy, askAgain };
}

import { type ReactNode, useCallback, useState } from "react";
import { ApiError } from "../api";
import { useStrings } from "../i18n";
import { strings } from "./strings";

interface Request {
  busy: boolean;
  /** Why the last request failed, ready to be shown. */
  failure: ReactNode;
  run: (request: () => Promise<void>) => void;
}

/** The state of a form's request to the server. `unauthorized` is what to say for a 401. */
export function useRequest(unauthorized: string): Request {
  const t = useStrings(strings);
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<Error>();
  const run = useCallback((request: () => Promise<void>) => {
    setBusy(true);
    setError(undefined);
    request()
      .catch(setError)
      .finally(() => setBusy(false));
  }, []);
  const status = error instanceof ApiError ? error.status : undefined;
  const failure = error && (
    <p role="alert" className="rounded-lg bg-danger-soft px-3 py-2 wrap-anywhere text-danger">
      {status === 0 ? t.unreachable : status === 401 ? unauthorized : t.failed(error.message)}
    </p>
  );
  return { busy, failure, run };
}

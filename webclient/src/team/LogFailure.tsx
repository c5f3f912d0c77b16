import { CloudOff, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "../api";
import { strings as appStrings } from "../app/strings";
import { useStrings } from "../i18n";
import { Button, Empty } from "../ui";
import { strings } from "./strings";

interface LogFailureProps {
  error: Error;
  /** What to say if the server is out of reach. */
  offline: string;
  onRetry: () => void;
}

/** Stands in for what the server did not give. */
export function LogFailure({ error, offline, onRetry }: LogFailureProps): ReactNode {
  const t = useStrings(strings);
  const { failed } = useStrings(appStrings);
  const unreachable = error instanceof ApiError && !error.fromSynapse;
  return (
    <div role="alert">
      <Empty icon={unreachable ? CloudOff : TriangleAlert} title={unreachable ? t.offline : t.failed}>
        <p className="mb-3 wrap-anywhere">{unreachable ? offline : failed(error.message)}</p>
        <Button onClick={onRetry}>{t.retry}</Button>
      </Empty>
    </div>
  );
}

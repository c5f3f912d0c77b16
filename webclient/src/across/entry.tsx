// The two places where the rest of the app mounts this folder. Each loads its code only when it has work to do.
import { lazy, type ReactNode, Suspense } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { useErrands } from "./errands";

const Courier = lazy(async () => ({ default: (await import("./Courier")).Courier }));
const Notices = lazy(async () => ({ default: (await import("./Notices")).Notices }));

/** A room works without either, so code that fails to load shows nothing. A stored errand runs on the next visit. */
function Optional({ children }: { children: ReactNode }): ReactNode {
  return (
    <ErrorBoundary fallback={null}>
      <Suspense>{children}</Suspense>
    </ErrorBoundary>
  );
}

/** Runs this browser's errands in other rooms, on whatever page it is. It draws nothing. */
export function Errands(): ReactNode {
  const due = useErrands((errands) => errands.some(({ step }) => step !== "awaitAcceptance"));
  return <Optional>{due && <Courier />}</Optional>;
}

/** The lines above the chat that tell of decisions in other rooms. */
export function OtherRoomNotices(): ReactNode {
  return (
    <Optional>
      <Notices />
    </Optional>
  );
}

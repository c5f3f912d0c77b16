import { Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { decisionsOf, hasDeciders } from "../reviews/decisions";
import { WaitsFor } from "../reviews/SignOff";
import { useRoom, useView } from "../room/useRoom";

/** The latest decision whose sign-off is under way, and who it waits for. */
export function Awaited(): ReactNode {
  const { showItem } = useRoom();
  const node = useView((snapshot) =>
    decisionsOf(snapshot).findLast((node) => hasDeciders(node) && node.status !== "accepted"),
  );
  if (!node) return null;
  return (
    <button
      type="button"
      onClick={() => showItem(node.id)}
      className="flex shrink-0 items-center gap-2.5 border-b bg-accent-soft px-4 py-1.5 text-left text-xs -outline-offset-2"
    >
      <Hourglass aria-hidden size={15} className="shrink-0 text-accent" />
      <span className="min-w-0">
        <bdi className="block truncate font-medium">{node.name}</bdi>{" "}
        <span className="block truncate text-muted">
          <WaitsFor node={node} />
        </span>
      </span>
    </button>
  );
}

import { ScanText } from "lucide-react";
import type { ReactNode } from "react";
import { useStrings } from "../i18n";
import { useReview } from "../reviews";
import { useRoom, useView } from "../room/useRoom";
import { Button, toast } from "../ui";
import { strings } from "./strings";

/** Says that the latest messages have had no second look, and lets an editor ask the agent for one. */
export function LookAgain(): ReactNode {
  const t = useStrings(strings);
  const { role } = useRoom();
  const make = useReview();
  const unlooked = useView((snapshot) => snapshot.unlooked);
  if (unlooked === 0 || role === "view") return null;
  async function ask(): Promise<void> {
    if (await make({ action: "look" })) toast(t.lookAsked);
  }
  return (
    <div className="flex items-center justify-between gap-3 border-b px-3 py-1.5 text-xs text-muted print:hidden">
      <p>{t.unlooked(unlooked)}</p>
      <Button size="sm" icon={ScanText} onClick={() => void ask()}>
        {t.lookAgain}
      </Button>
    </div>
  );
}

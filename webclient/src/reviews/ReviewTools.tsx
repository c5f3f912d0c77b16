import { History, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useStrings } from "../i18n";
import { useRoom, useView } from "../room/useRoom";
import { Button, Dialog, IconButton } from "../ui";
import { AddDialog } from "./dialogs";
import { List } from "./parts";
import { ReviewLine, itemReviews } from "./ReviewLine";
import { strings } from "./strings";

/** The reviews that need no selection: adding a point, and looking back over them all, where a rejection is undone. */
export function ReviewTools(): ReactNode {
  const t = useStrings(strings);
  const { role } = useRoom();
  const [open, setOpen] = useState<"add" | "history">();
  const close = (): void => setOpen(undefined);
  return (
    <div className="ml-auto flex gap-2">
      <IconButton icon={History} variant="secondary" label={t.history} onClick={() => setOpen("history")} />
      {role !== "view" && (
        <Button icon={Plus} onClick={() => setOpen("add")}>
          <span className="max-sm:sr-only">{t.add}</span>
        </Button>
      )}
      {open === "add" && <AddDialog onClose={close} />}
      {open === "history" && (
        <Dialog title={t.history} onClose={close}>
          <AllReviews />
        </Dialog>
      )}
    </div>
  );
}

function AllReviews(): ReactNode {
  const t = useStrings(strings);
  const reviews = itemReviews(useView((snapshot) => snapshot.reviews));
  if (reviews.length === 0) return <p className="text-muted">{t.noReviews}</p>;
  return (
    <List items={reviews} first={50}>
      {(review) => <ReviewLine review={review} />}
    </List>
  );
}

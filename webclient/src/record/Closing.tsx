import { Lock, LockOpen } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useStrings } from "../i18n";
import { Author, Time, useReview } from "../reviews";
import type { OpenDialog } from "../reviews/useItemDialog";
import { useRoom, useView } from "../room/useRoom";
import { Badge, Button, FormDialog } from "../ui";
import { Checklist } from "./Checklist";
import { strings } from "./strings";

/** Whether the record is a draft or final, and who made it so. */
export function ClosingState(): ReactNode {
  const t = useStrings(strings);
  const closed = useView((snapshot) => snapshot.closed);
  const summary = useView((snapshot) => snapshot.summary);
  return (
    <div role="status" className="min-w-0 text-xs text-muted">
      {closed ? (
        <>
          {t.closedBy} <Author member={closed.author} /> · <Time at={closed.sentAt} />
          {!summary && <p>{t.awaitingSynthesis}</p>}
        </>
      ) : (
        <>
          <Badge>{t.open}</Badge> {t.openHint}
        </>
      )}
    </div>
  );
}

export function CloseButton({ onOpen }: { onOpen: OpenDialog }): ReactNode {
  const t = useStrings(strings);
  const { role } = useRoom();
  const make = useReview();
  const closed = useView((snapshot) => snapshot.closed);
  const unread = useView((snapshot) => snapshot.unread);
  const [asking, setAsking] = useState(false);
  if (role === "view") return null;
  return (
    <>
      <Button
        variant={closed ? "secondary" : "primary"}
        icon={closed ? LockOpen : Lock}
        onClick={() => (closed ? void make({ action: "reopen" }) : setAsking(true))}
      >
        {closed ? t.reopen : t.close}
      </Button>
      {asking && (
        <FormDialog
          title={t.closeTitle}
          action={t.close}
          onClose={() => setAsking(false)}
          onSubmit={() => {
            setAsking(false);
            void make({ action: "close" });
          }}
        >
          <Checklist onOpen={onOpen} />
          <p className="text-xs text-muted">{t.closeText}</p>
          {unread > 0 && <p className="text-warn">{t.stillUnread(unread)}</p>}
        </FormDialog>
      )}
    </>
  );
}

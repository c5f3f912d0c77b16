import { CircleAlert, Hourglass, Link2Off, RefreshCw, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useStore } from "zustand";
import { useStrings } from "../i18n";
import type { KnownRoom } from "../rooms";
import { isHeld } from "../sync/outbox";
import { Banner, Button, CopyButton, FormDialog } from "../ui";
import { LeaveDialog } from "./RoomMenu";
import { strings } from "./strings";
import type { OpenRoom } from "./useSession";

/** Says what has gone wrong between this device and the server, and what became of the person's words. */
export function RoomBanners({ open, ended }: { open: OpenRoom; ended: KnownRoom["ended"] }): ReactNode {
  const t = useStrings(strings);
  const { session, recovery, reopen } = open;
  const delayed = useStore(session.connection, (connection) => connection.delayed);
  const held = [...useStore(session.outbox.store).values()].filter(isHeld);
  const [seen, setSeen] = useState(false);
  const [dialog, setDialog] = useState<"leave" | "discard">();
  const close = (): void => setDialog(undefined);
  const heldText = held.flatMap(({ id }) => session.view.getSnapshot().messageById.get(id)?.text ?? []).join("\n\n");

  function discard(): void {
    session.outbox.remove(held);
    close();
    reopen();
  }

  return (
    <>
      {ended && (
        <Banner
          tone="danger"
          icon={ended === "deleted" ? Trash2 : Link2Off}
          text={`${t[ended]}. ${t[`${ended}Why`]} ${t.ownCopy}`}
        >
          <Button size="sm" onClick={() => setDialog("leave")}>
            {t.forget}
          </Button>
        </Banner>
      )}
      {delayed && <Banner tone="warn" icon={Hourglass} text={t.delayed(t.refusal(delayed))} />}
      {recovery && !seen && (
        <Banner
          tone="warn"
          icon={RefreshCw}
          text={t.recovered(t.refusal(recovery.refusal))}
          onDismiss={() => setSeen(true)}
        />
      )}
      {held.length > 0 && (
        <Banner tone="danger" icon={CircleAlert} text={t.held(held.length)}>
          <Button size="sm" onClick={() => session.retry(held)}>
            {t.retry}
          </Button>
          {heldText && (
            <CopyButton size="sm" text={heldText}>
              {t.copyText}
            </CopyButton>
          )}
          <Button size="sm" onClick={() => setDialog("discard")}>
            {t.discard}
          </Button>
        </Banner>
      )}
      {dialog === "leave" && <LeaveDialog onClose={close} />}
      {dialog === "discard" && (
        <FormDialog title={t.discardTitle} action={t.discard} danger onClose={close} onSubmit={discard}>
          <p className="text-muted">{t.discardWhy}</p>
        </FormDialog>
      )}
    </>
  );
}

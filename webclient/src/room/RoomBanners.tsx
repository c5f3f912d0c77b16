import { CircleAlert, Hourglass, RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useStore } from "zustand";
import { useStrings } from "../i18n";
import type { KnownRoom } from "../rooms";
import { isHeld, type Unsent } from "../sync/outbox";
import type { Queue } from "../sync/queue";
import { Banner, Button, CopyButton, FormDialog } from "../ui";
import { ShutOutBanner } from "./ShutOut";
import { strings } from "./strings";
import { useRoom, useView } from "./useRoom";
import type { OpenRoom } from "./useSession";

/** Says what has gone wrong between this device and the server, and what became of the person's words. */
export function RoomBanners({ open, known }: { open: OpenRoom; known: KnownRoom }): ReactNode {
  const t = useStrings(strings);
  const { id, role } = useRoom();
  const { session, recovery, reopen } = open;
  const delayed = useStore(session.connection, (connection) => connection.delayed);
  const unsent = [...useStore(session.outbox.store).values()];
  const held = role === "view" ? [] : unsent.filter(isHeld);
  const [recoverySeen, setRecoverySeen] = useState(false);
  const [strandedSeen, setStrandedSeen] = useState(false);
  const [discarding, setDiscarding] = useState(false);

  function discard(): void {
    session.outbox.remove(held);
    setDiscarding(false);
    reopen();
  }

  return (
    <>
      {known.ended && <ShutOutBanner id={id} known={known} />}
      {role === "view" && unsent.length > 0 && !strandedSeen && (
        <Banner
          tone="warn"
          icon={CircleAlert}
          text={`${t.stranded(unsent.length)} ${known.ended ? "" : t.strandedAsViewer}`}
          onDismiss={() => setStrandedSeen(true)}
        >
          <CopyUnsent entries={unsent} />
        </Banner>
      )}
      {delayed && <Banner tone="warn" icon={Hourglass} text={t.delayed(t.refusal(delayed))} />}
      {recovery && !recoverySeen && (
        <Banner
          tone="warn"
          icon={RefreshCw}
          text={t.recovered(t.refusal(recovery.refusal))}
          onDismiss={() => setRecoverySeen(true)}
        />
      )}
      {held.length > 0 && (
        <Banner tone="danger" icon={CircleAlert} text={t.held(held.length)}>
          <Button size="sm" onClick={() => session.retry(held)}>
            {t.retry}
          </Button>
          <CopyUnsent entries={held} />
          <Button size="sm" onClick={() => setDiscarding(true)}>
            {t.discard}
          </Button>
        </Banner>
      )}
      {discarding && (
        <FormDialog
          title={t.discardTitle}
          action={t.discard}
          danger
          onClose={() => setDiscarding(false)}
          onSubmit={discard}
        >
          <p className="text-muted">{t.discardWhy}</p>
        </FormDialog>
      )}
    </>
  );
}

/** Offers the words that were typed while a room was loading, where it can no longer be opened. */
export function StrandedQueue({ queue }: { queue: Queue }): ReactNode {
  const t = useStrings(strings);
  const queued = useStore(queue.store);
  if (queued.length === 0) return null;
  return (
    <Banner tone="warn" icon={CircleAlert} text={t.stranded(queued.length)}>
      <CopyButton size="sm" text={queued.map(({ text }) => text).join("\n\n")}>
        {t.copyText}
      </CopyButton>
    </Banner>
  );
}

/** Copies the words of unsent messages and objections. */
function CopyUnsent({ entries }: { entries: Unsent[] }): ReactNode {
  const t = useStrings(strings);
  const { messageById, reviews } = useView((snapshot) => snapshot);
  const text = entries
    .flatMap(({ id }) => messageById.get(id)?.text ?? reviews.find((review) => review.id === id)?.reason ?? [])
    .join("\n\n");
  return (
    text && (
      <CopyButton size="sm" text={text}>
        {t.copyText}
      </CopyButton>
    )
  );
}

import { type ReactNode, useEffect, useEffectEvent } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { useStrings } from "../i18n";
import { usePreferences } from "../preferences";
import { nodeNamed } from "../reviews/decisions";
import { useOpenRoom } from "../room/useSession";
import { useRooms } from "../rooms";
import { isHeld } from "../sync/outbox";
import type { Session } from "../sync/session";
import { toast } from "../ui";
import { endErrand, type Errand, errandKey, isReplaced, mayEdit, supersessions, useErrands } from "./errands";
import { strings } from "./strings";

const LOOK_EVERY_MS = 100;

/** Opens each room in which an errand is due, unseen, and stays until the server has saved what it wrote. */
export function Courier(): ReactNode {
  const due = useErrands().filter(({ step }) => step !== "awaitAcceptance");
  return due.map((errand) => (
    <ErrorBoundary key={errandKey(errand)} fallback={null}>
      <Visit errand={errand} />
    </ErrorBoundary>
  ));
}

function Visit({ errand }: { errand: Errand }): null {
  const t = useStrings(strings);
  const session = useOpenRoom(errand.room)?.session;
  const title = useRooms(({ rooms }) => rooms[errand.room]?.title) ?? t.anotherRoom;

  const look = useEffectEvent(async () => {
    if (!mayEdit(errand.room)) toast(t.notDelivered(title, t.because.noRight));
    else if (!isReplaced(errand)) {
      if (!session?.ready.getState() || !session.document.caughtUp) return;
      const obstacle = await run(errand, session);
      if (obstacle) toast(t.notDelivered(title, t.because[obstacle]));
      else if (session.outbox.all().some((entry) => !isHeld(entry))) return;
    }
    endErrand(errand);
  });
  useEffect(() => {
    let looking = false;
    const timer = setInterval(() => {
      if (looking) return;
      looking = true;
      void look().finally(() => (looking = false));
    }, LOOK_EVERY_MS);
    return () => clearInterval(timer);
  }, [session]);
  return null;
}

/** Writes what the room still lacks, so that running an errand twice is the same as once. It says why if it cannot. */
async function run({ item, from, by, step }: Errand, session: Session): Promise<"gone" | "superseded" | undefined> {
  // The view answers in order, so after this it holds all that the document does.
  await session.view.add([]);
  const snapshot = session.view.getSnapshot();
  const node = nodeNamed(snapshot, item);
  const standing = supersessions(snapshot, node, from, by);
  const write: Session["review"] = (action) => {
    session.introduce(usePreferences.getState().name);
    return session.review(action);
  };
  if (step === "restore") {
    for (const review of standing) await write({ action: "undo", review });
    return;
  }
  if (node?.type !== "Decision" || node.status === "rejected") return "gone";
  if (standing.includes(node.supersededElsewhere?.review ?? "")) return;
  if (node.status === "superseded") return "superseded";
  await write({ action: "supersede", item: node.id, room: from, by: by[0] });
}

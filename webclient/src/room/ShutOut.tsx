import { KeyRound, Link2Off, SearchX, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { setByKey } from "../access";
import { Explanation } from "../app/Explanation";
import { useStrings } from "../i18n";
import type { KnownRoom } from "../rooms";
import { useWorkingKey } from "../serverKey";
import { Banner, Button } from "../ui";
import { LeaveDialog } from "./RoomMenu";
import { strings } from "./strings";

const ICONS = { noLink: Link2Off, revoked: Link2Off, keyRefused: KeyRound, deleted: Trash2, missing: SearchX };

type Cause = keyof typeof ICONS;

interface ShutOutProps {
  id: string;
  known?: KnownRoom;
}

function causeOf(known: KnownRoom = {}): Cause {
  return known.byKey && known.ended === "revoked" ? "keyRefused" : (known.ended ?? "noLink");
}

/** Says why a room cannot be opened, where this browser has no copy of it to show. */
export function ShutOutPage({ id, known }: ShutOutProps): ReactNode {
  const t = useStrings(strings);
  const cause = causeOf(known);
  return (
    <Explanation icon={ICONS[cause]} title={t[cause]} text={t[`${cause}Why`]}>
      <OpenWithKey id={id} cause={cause} size="lg" />
    </Explanation>
  );
}

/** Says why the room on screen is only this browser's copy. */
export function ShutOutBanner({ id, known }: ShutOutProps): ReactNode {
  const t = useStrings(strings);
  const [leaving, setLeaving] = useState(false);
  const cause = causeOf(known);
  return (
    <>
      <Banner tone="danger" icon={ICONS[cause]} text={`${t[cause]}. ${t[`${cause}Why`]} ${t.ownCopy}`}>
        <OpenWithKey id={id} cause={cause} size="sm" />
        <Button size="sm" onClick={() => setLeaving(true)}>
          {t.forget}
        </Button>
      </Banner>
      {leaving && <LeaveDialog onClose={() => setLeaving(false)} />}
    </>
  );
}

/** The server key never stands in for a link unless the person asks. */
function OpenWithKey({ id, cause, size }: { id: string; cause: Cause; size: "sm" | "lg" }): ReactNode {
  const t = useStrings(strings);
  if (!useWorkingKey() || (cause !== "revoked" && cause !== "noLink")) return null;
  return (
    <Button size={size} icon={KeyRound} onClick={() => setByKey(id, true)}>
      {t.useKey}
    </Button>
  );
}

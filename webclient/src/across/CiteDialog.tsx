import { type ReactNode, useState } from "react";
import { useStrings } from "../i18n";
import { type NodeDialogProps, ReviewDialog } from "../reviews/ReviewDialog";
import { strings as reviewStrings } from "../reviews/strings";
import { useRoom } from "../room/useRoom";
import { Field } from "../ui";
import { DecisionPicker } from "./DecisionPicker";
import { claimsIn, mayEdit, setErrand } from "./errands";
import type { Named } from "./OtherDecision";
import { strings } from "./strings";

/** Has a decision cite, or claim to supersede, one in another room. It says beforehand what will happen there. */
export function CiteDialog({ node, onClose }: NodeDialogProps): ReactNode {
  const t = useStrings(strings);
  const words = useStrings(reviewStrings);
  const { id, view } = useRoom();
  const [type, setType] = useState("cites");
  const [chosen, setChosen] = useState<Named>();
  const [atOnce, setAtOnce] = useState(false);
  const supersedes = type === "supersedes";
  const mayChange = supersedes && !!chosen && mayEdit(chosen.room);
  const waits = mayChange && node.status !== "accepted";

  function outcome(): string {
    if (!supersedes || !chosen) return t.willCite;
    if (!mayChange) return t.willClaim;
    return waits && !atOnce ? t.willWait : t.willSupersede;
  }
  function sendErrand(review: string): void {
    const claim = claimsIn(id, view.getSnapshot()).find((claim) => claim.review === review);
    if (claim && mayChange) setErrand(claim, claim.accepted || atOnce ? "supersede" : "awaitAcceptance");
  }

  return (
    <ReviewDialog
      title={words.cite}
      action={supersedes ? words.supersede : t.cite}
      subject={node.name}
      incomplete={!chosen}
      onClose={onClose}
      compose={() => ({ action: "cite", item: node.id, room: chosen?.room, by: chosen?.id, type })}
      onDone={sendErrand}
    >
      <Field label={t.thisDecision}>
        <select value={type} onChange={({ target }) => setType(target.value)}>
          <option value="cites">{t.relations.cites}</option>
          <option value="supersedes">{t.relations.supersedes}</option>
        </select>
      </Field>
      <DecisionPicker like={node.name} chosen={chosen} onChoose={setChosen} />
      <p aria-live="polite" className="text-xs text-muted">
        {outcome()}
      </p>
      {waits && (
        <label className="flex items-center gap-2">
          <input
            type="checkbox"
            checked={atOnce}
            onChange={({ target }) => setAtOnce(target.checked)}
            className="size-4 shrink-0 accent-accent"
          />
          {t.withoutWaiting}
        </label>
      )}
    </ReviewDialog>
  );
}

import { History, type LucideIcon, Replace, X } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import type { GraphNode, Snapshot } from "../core";
import { useStrings } from "../i18n";
import { local } from "../remembered";
import { decisionsOf } from "../reviews/decisions";
import { useRoom, useView } from "../room/useRoom";
import { IconButton } from "../ui";
import type { DecisionId } from "./address";
import { bearsOn, useLinksInto, useLogTokenHere, useSimilar } from "./answers";
import { claimsIn, endErrand, errandKey, setErrand, useErrands } from "./errands";
import { DecisionLink } from "./OtherDecision";
import { strings } from "./strings";

/** A question's wording can change just after it is asked, when a mark or a second look follows the first reading. */
const WORDING_SETTLES_MS = 800;
const MOST_DISMISSED = 200;

/** At most two lines: a claim on one of this room's decisions, and an earlier decision on the question at hand. */
export function Notices(): ReactNode {
  const { id, role } = useRoom();
  const token = useLogTokenHere();
  const dismissals = useDismissals();
  const awaitsAcceptance = useErrands((errands) =>
    errands.some(({ from, step }) => from === id && step === "awaitAcceptance"),
  );
  return (
    <>
      {awaitsAcceptance && <AwaitAcceptance />}
      {token && role !== "view" && <ClaimNotice dismissals={dismissals} />}
      {token && <SimilarNotice dismissals={dismissals} />}
    </>
  );
}

/** Sends off the errands that wait for a decision of this room, once it is accepted. */
function AwaitAcceptance(): null {
  const { id } = useRoom();
  const nodes = useView((snapshot) => snapshot.nodes);
  const reviews = useView((snapshot) => snapshot.reviews);
  useEffect(() => {
    const claims = claimsIn(id, { nodes, reviews });
    for (const errand of useErrands.getState()) {
      if (errand.from !== id || errand.step !== "awaitAcceptance") continue;
      const claim = claims.find((claim) => errandKey(claim) === errandKey(errand));
      if (claim?.accepted) setErrand(claim, "supersede");
      // A view that is still loading lacks the review too, and the errand must outlast that.
      else if (!claim && reviews.some((review) => review.id === errand.review)) endErrand(errand);
    }
  }, [id, nodes, reviews]);
  return null;
}

interface Dismissals {
  has: (kind: string, other: DecisionId) => boolean;
  add: (kind: string, other: DecisionId) => void;
}

/** Dismissals stay in this browser: an entry would tell the whole room of a decision that only this reader may see. */
function useDismissals(): Dismissals {
  const storageKey = `synapse.dismissed.${useRoom().id}`;
  const [dismissed, setDismissed] = useState(() => local.getItem(storageKey)?.split("\n") ?? []);
  const line = (kind: string, { room, id }: DecisionId): string => `${kind} ${room} ${id}`;
  return {
    has: (kind, other) => dismissed.includes(line(kind, other)),
    add: (kind, other) => {
      const next = [...dismissed, line(kind, other)].slice(-MOST_DISMISSED);
      setDismissed(next);
      local.setItem(storageKey, next.join("\n"));
    },
  };
}

function ClaimNotice({ dismissals }: { dismissals: Dismissals }): ReactNode {
  const t = useStrings(strings);
  const { showItem } = useRoom();
  const claims = useLinksInto().filter(
    (link) => link.relation === "successor-claimed" && !dismissals.has(`claim ${link.item}`, link),
  );
  const node = useView((snapshot) =>
    claims.length > 0 ? decisionsOf(snapshot).find((node) => claims.some((link) => bearsOn(link, node))) : undefined,
  );
  const claim = node && claims.find((link) => bearsOn(link, node));
  if (!node || !claim) return null;
  return (
    <Notice icon={Replace} title={t.claimNotice} onDismiss={() => dismissals.add(`claim ${claim.item}`, claim)}>
      <button type="button" className="rounded text-left text-accent underline" onClick={() => showItem(node.id)}>
        <bdi>{node.name}</bdi>
      </button>
    </Notice>
  );
}

/** Only the latest open question is looked up, so a long room costs no more requests than a short one. */
function SimilarNotice({ dismissals }: { dismissals: Dismissals }): ReactNode {
  const nodes = useView((snapshot) => snapshot.nodes);
  const closed = useView((snapshot) => !!snapshot.closed);
  const question = useMemo(() => latestOpenQuestion(nodes), [nodes]);
  return question && !closed && <Offer question={question.name} dismissals={dismissals} />;
}

function latestOpenQuestion(nodes: Snapshot["nodes"]): GraphNode | undefined {
  let latest: GraphNode | undefined;
  for (const node of nodes.values())
    if (node.open && node.status !== "rejected" && (!latest || node.clock > latest.clock)) latest = node;
  return latest;
}

function Offer({ question, dismissals }: { question: string; dismissals: Dismissals }): ReactNode {
  const t = useStrings(strings);
  const [best] = useSimilar(question, WORDING_SETTLES_MS);
  if (!best || dismissals.has("similar", best)) return null;
  const title = best.status === "accepted" ? t.decidedIn : t.proposedIn;
  return (
    <Notice icon={History} title={title(best.roomTitle)} onDismiss={() => dismissals.add("similar", best)}>
      <DecisionLink room={best.room} id={best.id}>
        <bdi>{best.name}</bdi>
      </DecisionLink>
    </Notice>
  );
}

interface NoticeProps {
  icon: LucideIcon;
  title: string;
  onDismiss: () => void;
  children: ReactNode;
}

function Notice({ icon: Icon, title, onDismiss, children }: NoticeProps): ReactNode {
  const t = useStrings(strings);
  return (
    <div
      role="note"
      aria-label={title}
      className="flex shrink-0 items-center gap-2.5 border-b py-1.5 pr-2 pl-4 text-xs"
    >
      <Icon aria-hidden size={15} className="shrink-0 text-muted" />
      <div className="min-w-0 grow">
        <p className="truncate text-muted">{title}</p>
        <p className="line-clamp-2 font-medium wrap-anywhere">{children}</p>
      </div>
      <IconButton icon={X} size="sm" label={t.dismiss} onClick={onDismiss} />
    </div>
  );
}

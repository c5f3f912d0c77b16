import { Replace, Undo2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { GraphNode } from "../core";
import type { CitedDecision, Elsewhere } from "../core/graphcore.gen";
import { useStrings } from "../i18n";
import { isInForce } from "../reviews/decisions";
import { List } from "../reviews/parts";
import { strings as reviewStrings } from "../reviews/strings";
import { useReview } from "../reviews/useReview";
import { useRoom } from "../room/useRoom";
import type { Reference } from "../team/client";
import { Button } from "../ui";
import { bearsOn, LOG_DELAY_MS, useDecision, useLinksInto, useSimilar } from "./answers";
import { type Claim, claimsOf, errandKey, mayEdit, setErrand, supersessions, useErrands } from "./errands";
import { OtherDecision } from "./OtherDecision";
import { strings } from "./strings";

/** Someone who steps through the cards asks the server only about those on which they stop. */
const LINGER_MS = 300;

/** What other rooms have to do with a node: a decision's links both ways, or the decisions that resemble a question. */
export function OtherRooms({ node }: { node: GraphNode }): ReactNode {
  if (node.type === "Question") return <Similar question={node.name} />;
  return node.type === "Decision" && <Links node={node} />;
}

function Group<T>({
  title,
  items,
  children,
}: {
  title: string;
  items: T[];
  children: (item: T) => ReactNode;
}): ReactNode {
  if (items.length === 0) return null;
  return (
    <div role="group" aria-label={title} className="flex flex-col">
      <div className="text-xs text-muted">{title}</div>
      <List items={items}>{children}</List>
    </div>
  );
}

function Note({ children }: { children: ReactNode }): ReactNode {
  return (
    <div role="status" className="text-xs text-warn">
      {children}
    </div>
  );
}

function Similar({ question }: { question: string }): ReactNode {
  const t = useStrings(strings);
  return (
    <Group title={t.decidedBefore} items={useSimilar(question, LINGER_MS)}>
      {(decision) => <OtherDecision {...decision} />}
    </Group>
  );
}

function Links({ node }: { node: GraphNode }): ReactNode {
  const t = useStrings(strings);
  const words = useStrings(reviewStrings);
  const { id } = useRoom();
  const incoming = useLinksInto().filter((link) => bearsOn(link, node));
  const cited = node.citations?.filter(({ supersedes }) => !supersedes) ?? [];
  return (
    <>
      <Group title={words.supersededBy} items={node.supersededElsewhere ? [node.supersededElsewhere] : []}>
        {(successor) => <Successor node={node} successor={successor} />}
      </Group>
      <Group title={t.claimedBy} items={incoming.filter(({ relation }) => relation === "successor-claimed")}>
        {(link) => <Claimant node={node} link={link} />}
      </Group>
      <Group title={node.status === "accepted" ? words.replaces : t.meantToReplace} items={claimsOf(id, node)}>
        {(claim) => <Older claim={claim} inForce={isInForce(node)} />}
      </Group>
      <Group title={t.cites} items={cited}>
        {(citation) => <Cited citation={citation} />}
      </Group>
      <Group title={t.citedBy} items={incoming.filter(({ relation }) => relation === "cited-by")}>
        {(link) => <OtherDecision {...link} />}
      </Group>
    </>
  );
}

function Cited({ citation: { room, id } }: { citation: CitedDecision }): ReactNode {
  return <OtherDecision room={room} id={id} {...useDecision(room, id)} />;
}

/** The decision that this one gave way to. Its room may since have taken the claim back, with no right to say so here. */
function Successor({ node, successor: { room, id } }: { node: GraphNode; successor: Elsewhere }): ReactNode {
  const t = useStrings(strings);
  const here = useRoom();
  const make = useReview();
  const other = useDecision(room, id);
  const ids = [node.id, ...(node.merged ?? [])];
  const claims = other?.links?.some(
    (link) => link.relation === "supersedes" && link.room === here.id && ids.includes(link.id),
  );
  const putBack = (): void =>
    void make(supersessions(here.view.getSnapshot(), node, room, [id]).map((review) => ({ action: "undo", review })));
  return (
    <OtherDecision room={room} id={id} {...other}>
      {other && !claims && <Note>{t.claimWithdrawn}</Note>}
      {other && claims && other.status === "proposed" && <Note>{t.successorProposed}</Note>}
      {here.role !== "view" && (
        <Button size="sm" icon={Undo2} onClick={putBack}>
          {t.putBack}
        </Button>
      )}
    </OtherDecision>
  );
}

/** A decision in another room that claims to supersede this one. */
function Claimant({ node, link }: { node: GraphNode; link: Reference }): ReactNode {
  const t = useStrings(strings);
  const { role } = useRoom();
  const make = useReview();
  const agree = (): void => void make({ action: "supersede", item: node.id, room: link.room, by: link.id });
  return (
    <OtherDecision {...link}>
      {link.status === "proposed" && <Note>{t.successorProposed}</Note>}
      {role !== "view" && isInForce(node) && (
        <Button size="sm" icon={Replace} onClick={agree}>
          {t.agree}
        </Button>
      )}
    </OtherDecision>
  );
}

/** A decision that this one claims to supersede, and how far that has got in its own room. */
function Older({ claim, inForce }: { claim: Claim; inForce: boolean }): ReactNode {
  const t = useStrings(strings);
  const { role } = useRoom();
  const step = useErrands((errands) => errands.find((errand) => errandKey(errand) === errandKey(claim))?.step);
  const other = useDecision(claim.room, claim.item, step);
  const logMayLag = useLingering(step === "supersede", 2 * LOG_DELAY_MS);
  const stillStands = !!other && other.status !== "superseded" && !logMayLag;
  const mayAct = mayEdit(claim.room) && role !== "view";
  const note = step === "supersede" ? t.onItsWay : step === "awaitAcceptance" ? t.untilAccepted : t.stillInForce;
  return (
    <OtherDecision room={claim.room} id={claim.item} {...other}>
      {(step || stillStands) && <Note>{note}</Note>}
      {stillStands && inForce && mayAct && (
        <Button size="sm" icon={Replace} onClick={() => setErrand(claim, "supersede")}>
          {t.supersedeNow}
        </Button>
      )}
    </OtherDecision>
  );
}

/** True while a condition holds, and for some milliseconds afterwards. */
function useLingering(holds: boolean, length: number): boolean {
  const [held, setHeld] = useState(holds);
  if (holds && !held) setHeld(true);
  useEffect(() => {
    const timer = holds ? undefined : setTimeout(() => setHeld(false), length);
    return () => clearTimeout(timer);
  }, [holds, length]);
  return held;
}

import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import type { GraphNode, Position } from "../core";
import { useLanguage, useStrings } from "../i18n";
import { useRoom, useView } from "../room/useRoom";
import { Badge, Button, IconButton, type Tone } from "../ui";
import { Author } from "./attribution";
import { answerOf, hasDeciders, isInForce } from "./decisions";
import { decisionStrings } from "./decisionStrings";
import type { DialogName } from "./dialogs";
import { useReview } from "./useReview";

const TONES: Record<Position, Tone> = { agree: "good", commit: "warn", abstain: "neutral", block: "danger" };
const POSITIONS = Object.keys(TONES) as Position[];

export interface DecisionProps {
  node: GraphNode;
  /** Asks for the dialog of a review that needs more than a click. */
  onOpen: (dialog: DialogName) => void;
}

/** The four answers, if the reader is one of the deciders. */
export function Answers({ node, onOpen }: DecisionProps): ReactNode {
  const t = useStrings(decisionStrings);
  const { me, role } = useRoom();
  const make = useReview();
  if (role === "view" || !isInForce(node) || !node.signOff?.deciders.includes(me)) return null;
  const given = answerOf(node, me)?.position;
  function answer(type: Position): void {
    if (type === "block") onOpen("block");
    else if (type !== given) void make({ action: "answer", item: node.id, type });
  }
  return (
    <div role="group" aria-label={t.yourAnswer} className="flex flex-wrap gap-1.5">
      {POSITIONS.map((position) => (
        <Button
          key={position}
          size="sm"
          icon={position === given ? Check : undefined}
          aria-pressed={position === given}
          onClick={() => answer(position)}
        >
          {t.answers[position]}
        </Button>
      ))}
    </div>
  );
}

/** Says who keeps a decision from being accepted. */
export function WaitsFor({ node }: { node: GraphNode }): ReactNode {
  const t = useStrings(decisionStrings);
  const list = new Intl.ListFormat(useLanguage());
  const members = useView((snapshot) => snapshot.members);
  const names = (ids: readonly string[]): string => list.format(ids.map((id) => members.get(id)?.name ?? id));
  const { deciders = [], due } = node.signOff ?? {};
  const awaited = deciders.filter((member) => !answerOf(node, member));
  const blocking = deciders.filter((member) => answerOf(node, member)?.position === "block");
  const parts = [
    blocking.length > 0 && t.blockedBy(names(blocking)),
    awaited.length > 0 && t.waitsFor(names(awaited)),
    awaited.length > 0 && due && t.dueOn(due),
  ];
  return parts.filter(Boolean).join(" · ") || t.notAccepted;
}

/** Each decider with their position, and the reader's own answer. */
export function SignOff({ node, onOpen }: DecisionProps): ReactNode {
  const t = useStrings(decisionStrings);
  const { role } = useRoom();
  const make = useReview();
  const members = useView((snapshot) => snapshot.members);
  if (!node.signOff || !hasDeciders(node)) return null;
  const { deciders, due } = node.signOff;
  return (
    <div className="flex flex-col gap-2 border-t pt-3">
      <h3 className="text-xs font-medium text-muted">{[t.signOff, due && t.dueOn(due)].filter(Boolean).join(" · ")}</h3>
      <ul>
        {deciders.map((member) => {
          const position = answerOf(node, member)?.position;
          return (
            <li key={member} className="flex min-h-7 items-center gap-2">
              <span className="min-w-0 grow">
                <Author member={member} />
              </span>{" "}
              {position ? (
                <Badge tone={TONES[position]}>{t.positions[position]}</Badge>
              ) : (
                <span className="text-xs text-muted">{t.awaited}</span>
              )}
              {role !== "view" && (
                <IconButton
                  icon={X}
                  size="sm"
                  label={t.removeDecider(members.get(member)?.name ?? member)}
                  onClick={({ detail }) => detail < 2 && void make({ action: "remove", item: node.id, member })}
                />
              )}
            </li>
          );
        })}
      </ul>
      <Answers node={node} onOpen={onOpen} />
    </div>
  );
}

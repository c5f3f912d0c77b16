import { CircleAlert, CircleCheck, UserRound } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import type { StandingObjection } from "../core";
import { useStrings } from "../i18n";
import { Author, List } from "../reviews";
import { decisionsOf, hasDeciders } from "../reviews/decisions";
import { decisionStrings } from "../reviews/decisionStrings";
import { WaitsFor } from "../reviews/SignOff";
import type { OpenDialog } from "../reviews/useItemDialog";
import { useRoom, useView } from "../room/useRoom";
import { strings as topicStrings } from "../topics/strings";
import { Button } from "../ui";
import { NextSteps } from "./LineTools";
import { strings } from "./strings";
import { YesOrNo } from "./YesOrNo";

/** What is worth a look before the room is closed. None of it stands in the way of closing. */
export function Checklist({ onOpen }: { onOpen: OpenDialog }): ReactNode {
  const t = useStrings(strings);
  const { kind } = useStrings(topicStrings);
  const { assign } = useStrings(decisionStrings);
  const snapshot = useView((snapshot) => snapshot);
  const { view } = useRoom();
  const [objections, setObjections] = useState<StandingObjection[]>();
  useEffect(() => {
    void view.objections().then(setObjections, () => setObjections(undefined));
  }, [view, snapshot]);
  const { suggestions, actions } = snapshot.notes;
  const waiting = decisionsOf(snapshot).filter(({ status }) => status !== "accepted");
  const ownerless = actions.filter(({ owner, done, status }) => !owner && !done && status !== "rejected");
  return (
    <div className="flex flex-col gap-2.5 wrap-anywhere">
      <Check title={t.checks.suggestions} items={suggestions}>
        {(suggestion) => (
          <>
            <span className="text-muted">{kind[suggestion.kind]}</span> <bdi>{suggestion.text}</bdi>
            <YesOrNo suggestion={suggestion} shown={suggestion.text} />
          </>
        )}
      </Check>
      <Check title={t.checks.decisions} items={waiting}>
        {(node) => (
          <div className="flex flex-col gap-1">
            <bdi>{node.name}</bdi>
            {hasDeciders(node) && (
              <p className="text-xs text-muted">
                <WaitsFor node={node} />
              </p>
            )}
            <NextSteps node={node} onOpen={(dialog) => onOpen(dialog, node.id)} />
          </div>
        )}
      </Check>
      {objections && (
        <Check title={t.checks.disputes} items={objections}>
          {({ author, words, against }) => (
            <>
              <Author member={author} />: <bdi>{words}</bdi>
              <p className="truncate text-xs text-muted">{t.against(against)}</p>
            </>
          )}
        </Check>
      )}
      <Check title={t.checks.tasks} items={ownerless}>
        {({ id, text }) => (
          <div className="flex items-center justify-between gap-2">
            <bdi>{text}</bdi>
            <Button size="sm" icon={UserRound} onClick={() => onOpen("assign", id)}>
              {assign}
            </Button>
          </div>
        )}
      </Check>
    </div>
  );
}

interface CheckProps<T> {
  title: (count: number) => string;
  items: readonly T[];
  children: (item: T) => ReactNode;
}

function Check<T>({ title, items, children }: CheckProps<T>): ReactNode {
  const [Icon, color] = items.length > 0 ? [CircleAlert, "text-warn"] : [CircleCheck, "text-good"];
  return (
    <div className="flex gap-2">
      <Icon aria-hidden size={16} className={`mt-0.5 shrink-0 ${color}`} />
      <div className="flex min-w-0 grow flex-col gap-1.5">
        <h3 className={items.length > 0 ? "font-medium" : "text-muted"}>{title(items.length)}</h3>
        {items.length > 0 && (
          <List items={items} first={2}>
            {children}
          </List>
        )}
      </div>
    </div>
  );
}

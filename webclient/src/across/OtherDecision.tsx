import type { ReactNode } from "react";
import { NodeIcon } from "../graph/symbols";
import { vocabulary } from "../graph/vocabulary";
import { useStrings } from "../i18n";
import { type DecisionStatus, decisionPath } from "../team/client";
import type { DecisionId } from "./address";
import { strings } from "./strings";

/** A decision in another room. It has its names only if the reader may see it. */
export interface Named extends DecisionId {
  name?: string;
  roomTitle?: string;
  status?: DecisionStatus;
}

/** Where a decision is and how it stands, or else its address. */
export function Whereabouts({ room, id, name, roomTitle, status }: Named): ReactNode {
  const t = useStrings(strings);
  const words = useStrings(vocabulary);
  return (
    <span className="block text-xs wrap-anywhere text-muted">
      {name && status ? (
        <>
          <bdi>{roomTitle || t.anotherRoom}</bdi> · {words.status[status]}
        </>
      ) : (
        decisionPath(room, id)
      )}
    </span>
  );
}

/** It opens in a new tab, so that the reader keeps their place in this room. */
export function DecisionLink({ room, id, children }: DecisionId & { children: ReactNode }): ReactNode {
  return (
    <a href={decisionPath(room, id)} target="_blank" rel="noopener" className="rounded text-accent underline">
      {children}
    </a>
  );
}

export function OtherDecision({ children, ...decision }: Named & { children?: ReactNode }): ReactNode {
  const t = useStrings(strings);
  return (
    <div className="flex gap-1.5 py-0.5">
      <NodeIcon type="Decision" className="mt-0.75 size-3.5" />
      <div className="flex min-w-0 flex-col items-start gap-1 wrap-anywhere">
        <div>
          <DecisionLink room={decision.room} id={decision.id}>
            <bdi>{decision.name || t.unnamed}</bdi>
          </DecisionLink>
          <Whereabouts {...decision} />
        </div>
        {children}
      </div>
    </div>
  );
}

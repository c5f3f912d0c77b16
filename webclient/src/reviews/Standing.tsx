import type { ReactNode } from "react";
import type { GraphNode } from "../core";
import { useStrings } from "../i18n";
import { Badge } from "../ui";
import { Author } from "./attribution";
import { NodeButton } from "./parts";
import { strings } from "./strings";

/** Who accepted a decision, who objects and why, and what took its place. */
export function Standing({
  node: { acceptances = [], objections = [], supersededBy },
}: {
  node: GraphNode;
}): ReactNode {
  const t = useStrings(strings);
  return (
    <>
      {acceptances.map(({ review, author, name, outdated }) => (
        <p key={review} className="wrap-anywhere text-muted">
          {t.acceptedBy} <Author member={author} /> {outdated && t.earlierWording(name)}
        </p>
      ))}
      {objections.map(({ review, author, reason, late }) => (
        <div key={review} className="rounded-lg border border-danger/40 px-3 py-2">
          <p className="text-xs text-muted">
            {t.objectedBy} <Author member={author} /> {late && <Badge tone="warn">{t.lateObjection}</Badge>}
          </p>
          <p dir="auto" className="wrap-anywhere whitespace-pre-line">
            {reason}
          </p>
        </div>
      ))}
      {supersededBy && (
        <div>
          <p className="text-xs text-muted">{t.supersededBy}</p>
          <NodeButton id={supersededBy} />
        </div>
      )}
    </>
  );
}

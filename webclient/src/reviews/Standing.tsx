import type { ReactNode } from "react";
import { OtherRooms } from "../across/OtherRooms";
import type { GraphNode } from "../core";
import { useStrings } from "../i18n";
import { useView } from "../room/useRoom";
import { Badge } from "../ui";
import { Author } from "./attribution";
import { hasDeciders } from "./decisions";
import { decisionStrings } from "./decisionStrings";
import { NodeButton } from "./parts";
import { strings } from "./strings";

/** Who accepted a decision, who objects and why, what people wrote of it, what took its place, what it replaces, and its links with other rooms. */
export function Standing({ node }: { node: GraphNode }): ReactNode {
  const { id, objections = [], descriptions = [], supersededBy } = node;
  // Where there are deciders, their answers are shown instead.
  const acceptances = hasDeciders(node) ? [] : (node.acceptances ?? []);
  const { aspects } = useStrings(decisionStrings);
  const t = useStrings(strings);
  const nodes = useView((snapshot) => snapshot.nodes);
  const replaced = [...nodes.values()].filter((node) => node.supersededBy === id);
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
      {descriptions.map(({ aspect, text }) => (
        <div key={aspect}>
          <p className="text-xs text-muted">{aspects[aspect]}</p>
          <p dir="auto" className="wrap-anywhere whitespace-pre-line">
            {text}
          </p>
        </div>
      ))}
      {replaced.length > 0 && (
        <div>
          <p className="text-xs text-muted">{t.replaces}</p>
          {replaced.map((node) => (
            <NodeButton key={node.id} id={node.id} />
          ))}
        </div>
      )}
      {supersededBy && (
        <div>
          <p className="text-xs text-muted">{t.supersededBy}</p>
          <NodeButton id={supersededBy} />
        </div>
      )}
      <OtherRooms node={node} />
    </>
  );
}

import { memo, type ReactNode } from "react";
import { shallow } from "zustand/vanilla/shallow";
import { useStrings } from "../i18n";
import { pathOf } from "./layout/routes";
import type { RoutedEdge } from "./scene";
import { Arrow } from "./symbols";
import { vocabulary } from "./vocabulary";

interface EdgeProps {
  routed: RoutedEdge;
  lit?: boolean;
  marked?: boolean;
}

/** Each drawing routes its edges afresh. One that comes out the same is not drawn again. */
function isSame(a: EdgeProps, b: EdgeProps): boolean {
  const [before, after] = [a.routed, b.routed];
  const sameCourse =
    before.curve.every((point, at) => shallow(point, after.curve[at])) && shallow(before.label, after.label);
  return (
    a.lit === b.lit && a.marked === b.marked && before.edge === after.edge && before.long === after.long && sameCourse
  );
}

/** Whether an edge is set aside, or is an objection that no longer stands. */
function hasEnded({ type, aside, stands }: RoutedEdge["edge"]): boolean {
  return !!aside || (type === "CONTRADICTS" && !stands);
}

export const EdgeShape = memo(function EdgeShape({ routed: { edge, curve, long }, lit, marked }: EdgeProps): ReactNode {
  const selectable = edge.type !== "PROPOSED_BY" && (!long || lit);
  return (
    <g
      data-edge={edge.id}
      data-type={edge.type}
      data-provisional={edge.provisional || undefined}
      data-ended={hasEnded(edge) || undefined}
      data-long={long || undefined}
      data-lit={lit || undefined}
      className={selectable ? "cursor-pointer" : "pointer-events-none"}
    >
      {selectable && <path className={marked ? "graph-halo" : "graph-reach"} d={pathOf(curve)} />}
      <Arrow type={edge.type} curve={curve} />
    </g>
  );
}, isSame);

/** Labels are drawn after all the lines, so that no line strikes one through. */
export const EdgeLabel = memo(function EdgeLabel({ routed: { edge, label, long }, lit }: EdgeProps): ReactNode {
  const words = useStrings(vocabulary);
  if (!label || (long && !lit)) return null;
  return (
    <g
      data-edge={edge.id}
      data-type={edge.type}
      data-provisional={edge.provisional || undefined}
      data-ended={hasEnded(edge) || undefined}
      data-lit={lit || undefined}
      className={edge.type === "PROPOSED_BY" ? "pointer-events-none" : "cursor-pointer"}
    >
      <rect className="graph-plate" {...label} rx={label.height / 2} />
      <text x={label.x + label.width / 2} y={label.y + 11.5} textAnchor="middle">
        {words.edge[edge.type]}
      </text>
    </g>
  );
}, isSame);

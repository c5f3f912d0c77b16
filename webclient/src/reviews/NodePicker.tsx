import { useState, type ReactNode } from "react";
import type { GraphNode } from "../core";
import { NodeSample } from "../graph/symbols";
import { vocabulary } from "../graph/vocabulary";
import { useStrings } from "../i18n";
import { useView } from "../room/useRoom";
import { searchFor } from "../search";
import { Field } from "../ui";
import { strings } from "./strings";

const MOST_LISTED = 50;

interface NodePickerProps {
  /** This is the node under review. It is left out, and the nodes said nearest to it are listed first. */
  beside: GraphNode;
  fits?: (node: GraphNode) => boolean;
}

/** A form's required choice of another node, under the field name `other`. */
export function NodePicker({ beside, fits = () => true }: NodePickerProps): ReactNode {
  const t = useStrings(strings);
  const words = useStrings(vocabulary);
  const nodes = useView((snapshot) => snapshot.nodes);
  const [query, setQuery] = useState("");
  const found = searchFor(query);
  const listed = [...nodes.values()]
    .filter((node) => node.id !== beside.id && node.type !== "Person" && node.status !== "rejected")
    .filter((node) => !node.aside && fits(node) && found(node.name))
    .sort((a, b) => Math.abs(a.clock - beside.clock) - Math.abs(b.clock - beside.clock))
    .slice(0, MOST_LISTED);

  return (
    <>
      <Field label={t.findCard}>
        <input type="search" data-autofocus value={query} onChange={(event) => setQuery(event.target.value)} />
      </Field>
      <div role="radiogroup" aria-label={t.otherCard} className="h-56 overflow-y-auto rounded-lg border p-1">
        {listed.length === 0 && <p className="p-3 text-center text-muted">{t.noCards}</p>}
        {listed.map((node) => (
          <label
            key={node.id}
            className="relative flex cursor-pointer items-center gap-2 rounded-md p-1.5 hover:bg-sunken has-checked:bg-accent-soft"
          >
            <input type="radio" name="other" value={node.id} required className="size-4 shrink-0 accent-accent" />
            <NodeSample type={node.type} />
            <span className="sr-only">{words.node[node.type]}: </span>
            <bdi className="min-w-0 wrap-anywhere">{node.name}</bdi>
          </label>
        ))}
      </div>
    </>
  );
}

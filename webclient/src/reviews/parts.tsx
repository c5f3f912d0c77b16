import { useState, type ReactNode } from "react";
import { NodeIcon } from "../graph/symbols";
import { useStrings } from "../i18n";
import { useRoom, useView } from "../room/useRoom";
import { Button } from "../ui";
import { strings } from "./strings";

/** A node's name, which selects it. */
export function NodeButton({ id }: { id: string }): ReactNode {
  const room = useRoom();
  const node = useView((snapshot) => snapshot.nodes.get(id));
  if (!node) return null;

  return (
    <button
      type="button"
      onClick={() => room.select({ item: id })}
      className="flex min-h-6 gap-1.5 rounded py-0.5 text-left hover:underline"
    >
      <NodeIcon type={node.type} className="mt-0.75 size-3.5" />
      <bdi className="min-w-0 wrap-anywhere">{node.name}</bdi>
    </button>
  );
}

interface ListProps<T> {
  items: readonly T[];
  /** How many to show until all are asked for. */
  first?: number;
  children: (item: T) => ReactNode;
}

export function List<T>({ items, first = 5, children }: ListProps<T>): ReactNode {
  const t = useStrings(strings);
  const [all, setAll] = useState(false);
  return (
    <>
      <ul className="flex flex-col gap-2">
        {(all ? items : items.slice(0, first)).map((item, index) => (
          <li key={index}>{children(item)}</li>
        ))}
      </ul>
      {!all && items.length > first && (
        <Button size="sm" variant="ghost" className="self-start" onClick={() => setAll(true)}>
          {t.showAll(items.length)}
        </Button>
      )}
    </>
  );
}

/** A titled list, or nothing if it is empty. */
export function Section<T>({ title, ...list }: { title: string } & ListProps<T>): ReactNode {
  if (list.items.length === 0) return null;
  return (
    <div className="flex flex-col gap-2 border-t pt-3">
      <h3 className="text-xs font-medium text-muted">{title}</h3>
      <List {...list} />
    </div>
  );
}

import { ChevronsDownUp, ChevronsUpDown, ListTree } from "lucide-react";
import { useEffect, useEffectEvent, useId, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { VList, type VListHandle } from "virtua";
import { useStrings } from "../i18n";
import { ReviewTools, useMarked } from "../reviews";
import { useRoom, useSelection, useView } from "../room/useRoom";
import { searchFor } from "../search";
import { strings as topicStrings } from "../topics/strings";
import { Empty, IconButton } from "../ui";
import { linesOf, type Line } from "./lines";
import { OutlineRow } from "./OutlineRow";
import { matching, rowsOf, type Row } from "./rows";
import { strings } from "./strings";

const PAGE = 10;

/** The graph as a tree, with the keys of the ARIA tree pattern. */
export function Outline(): ReactNode {
  const t = useStrings(strings);
  const room = useRoom();
  const topicWords = useStrings(topicStrings);
  const snapshot = useView((snapshot) => snapshot);
  const lines = useMemo(() => linesOf(snapshot, topicWords), [snapshot, topicWords]);
  const selection = useSelection();
  const marked = useMarked();
  const prefix = useId();
  const list = useRef<VListHandle>(null);
  // A line is open as the person left it, or else as they left them all, or else as it starts.
  const [opened, setOpened] = useState<{ all?: boolean; each: ReadonlyMap<string, boolean> }>({ each: new Map() });
  const [query, setQuery] = useState("");
  const [currentKey, setCurrentKey] = useState<string>();

  const rows = useMemo(() => {
    if (!query.trim()) return rowsOf(lines, (line) => opened.each.get(line.id) ?? opened.all ?? !line.closed);
    const found = searchFor(query);
    const wordsOf = ({ id, task, heading }: Line): string => {
      const node = snapshot.nodes.get(id);
      const author = task?.owner ?? snapshot.members.get(node?.proposedBy ?? "")?.name;
      return `${author ?? ""} ${task?.text ?? heading?.title ?? node?.name ?? ""}`;
    };
    return matching(
      rowsOf(lines, () => true),
      ({ item }) => found(wordsOf(item)),
    );
  }, [lines, snapshot, opened, query]);
  const someClosed = rows.some(({ expanded }) => expanded === false);
  const at = Math.max(
    0,
    rows.findIndex(({ key }) => key === currentKey),
  );
  const current = rows[at];

  function goTo(index: number): void {
    setCurrentKey(rows[Math.max(0, Math.min(rows.length - 1, index))]?.key);
  }

  const followSelection = useEffectEvent(() => {
    if (marked.size === 0 || marked.has(current?.item.id ?? "")) return;
    const isOwnPlace = ({ item }: Row): boolean => marked.has(item.id) && !item.repeat;
    const target = rows.find(isOwnPlace) ?? rowsOf(lines, () => true).find(isOwnPlace);
    if (!target) return;
    const each = new Map(opened.each);
    for (let above = target.parent; above; above = above.parent) each.set(above.item.id, true);
    setOpened({ ...opened, each });
    setCurrentKey(target.key);
  });
  const scrollToCurrent = useEffectEvent(() => void list.current?.scrollToIndex(at, { align: "nearest" }));
  useEffect(() => scrollToCurrent(), [currentKey]);
  useEffect(() => followSelection(), [selection]);

  function toggle({ item, expanded }: Row): void {
    setOpened({ ...opened, each: new Map(opened.each).set(item.id, !expanded) });
  }

  function open(row: Row): void {
    const { id, task, heading } = row.item;
    setCurrentKey(row.key);
    if (heading) toggle(row);
    else if (task) room.jumpToMessage(task.sources[0]?.message ?? "");
    else room.select({ item: id });
  }

  function press(event: KeyboardEvent): void {
    if (!current || event.ctrlKey || event.metaKey || event.altKey) return;
    const actions: Record<string, (() => void) | undefined> = {
      ArrowDown: () => goTo(at + 1),
      ArrowUp: () => goTo(at - 1),
      PageDown: () => goTo(at + PAGE),
      PageUp: () => goTo(at - PAGE),
      Home: () => goTo(0),
      End: () => goTo(rows.length),
      ArrowRight: () => (current.expanded === false ? toggle(current) : goTo(current.expanded ? at + 1 : at)),
      ArrowLeft: () => (current.expanded ? toggle(current) : goTo(rows.indexOf(current.parent ?? current))),
      Enter: () => open(current),
      " ": () => open(current),
      Escape: () => room.select({}),
    };
    if (actions[event.key]) event.preventDefault();
    actions[event.key]?.();
  }

  return (
    <div className="flex h-full flex-col bg-surface">
      <div data-toolbar className="flex h-15 shrink-0 items-center gap-2 border-b px-3">
        <input
          type="search"
          aria-label={t.find}
          placeholder={t.find}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          className="field min-h-9 max-w-xs min-w-0 py-1"
        />
        <IconButton
          icon={someClosed ? ChevronsUpDown : ChevronsDownUp}
          label={someClosed ? t.expand : t.collapse}
          onClick={() => setOpened({ all: someClosed, each: new Map() })}
        />
        <ReviewTools />
      </div>
      {lines.length === 0 ? (
        <Empty icon={ListTree} title={t.emptyTitle}>
          {t.emptyText}
        </Empty>
      ) : !current ? (
        <p role="status" className="p-6 text-center text-muted">
          {t.nothingFound}
        </p>
      ) : (
        <VList
          ref={list}
          data={rows}
          keepMounted={[at]}
          bufferSize={800}
          role="tree"
          aria-label={t.outline}
          aria-activedescendant={prefix + at}
          tabIndex={0}
          onKeyDown={press}
          className="group min-h-0 grow basis-0 outline-none"
        >
          {(row, index) => (
            <OutlineRow
              key={row.key}
              id={prefix + index}
              row={row}
              current={index === at}
              marked={marked.has(row.item.id)}
              onOpen={() => open(row)}
              onToggle={() => toggle(row)}
            />
          )}
        </VList>
      )}
    </div>
  );
}

import { ChevronsDownUp, ChevronsUpDown, ListTree } from "lucide-react";
import { useEffect, useEffectEvent, useId, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { VList, type VListHandle } from "virtua";
import type { OutlineItem } from "../core";
import { useStrings } from "../i18n";
import { ReviewTools, useMarked } from "../reviews";
import { useRoom, useSelection, useView } from "../room/useRoom";
import { searchFor } from "../search";
import { Empty, IconButton } from "../ui";
import { OutlineRow } from "./OutlineRow";
import { matching, rowsOf, type Row } from "./rows";
import { strings } from "./strings";

const NONE: ReadonlySet<string> = new Set();
const PAGE = 10;

/** The graph as a tree, with the keys of the ARIA tree pattern. */
export function Outline(): ReactNode {
  const t = useStrings(strings);
  const room = useRoom();
  const outline = useView((snapshot) => snapshot.outline);
  const nodes = useView((snapshot) => snapshot.nodes);
  const selection = useSelection();
  const marked = useMarked();
  const prefix = useId();
  const list = useRef<VListHandle>(null);
  const [collapsed, setCollapsed] = useState(NONE);
  const [query, setQuery] = useState("");
  const [currentKey, setCurrentKey] = useState<string>();

  const rows = useMemo(() => {
    // A concept that nothing hangs from is only a keyword, and would bury the questions.
    const isKeyword = ({ id, children }: OutlineItem): boolean =>
      !children?.length && nodes.get(id)?.type === "Concept";
    const topics = [...outline.filter((topic) => !isKeyword(topic)), ...outline.filter(isKeyword)];
    if (!query.trim()) return rowsOf(topics, collapsed);
    const found = searchFor(query);
    return matching(rowsOf(topics, NONE), ({ item }) => found(nodes.get(item.id)?.name ?? ""));
  }, [outline, nodes, collapsed, query]);
  const at = Math.max(
    0,
    rows.findIndex(({ key }) => key === currentKey),
  );
  const current = rows[at];

  function goTo(index: number): void {
    const to = Math.max(0, Math.min(rows.length - 1, index));
    setCurrentKey(rows[to]?.key);
    list.current?.scrollToIndex(to, { align: "nearest" });
  }

  const followSelection = useEffectEvent(() => {
    const index = rows.findIndex(({ item }) => marked.has(item.id) && !item.repeat);
    if (index >= 0 && !marked.has(current?.item.id ?? "")) goTo(index);
  });
  useEffect(() => followSelection(), [selection]);

  function toggle({ key, expanded }: Row): void {
    setCollapsed(new Set(expanded ? [...collapsed, key] : [...collapsed].filter((other) => other !== key)));
  }

  function open(row: Row): void {
    setCurrentKey(row.key);
    room.select({ item: row.item.id });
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
          icon={collapsed.size > 0 ? ChevronsUpDown : ChevronsDownUp}
          label={collapsed.size > 0 ? t.expand : t.collapse}
          onClick={() => setCollapsed(collapsed.size > 0 ? NONE : new Set(outline.map(({ id }) => id)))}
        />
        <ReviewTools />
      </div>
      {outline.length === 0 ? (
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

import type { Line } from "./lines";

/** One line of the outline. Only the lines in view are in the DOM, so each states its own place in the tree. */
export interface Row {
  /** A node may be repeated, but not twice under one edge. */
  key: string;
  item: Line;
  parent?: Row;
  level: number;
  position: number;
  siblings: number;
  /** Absent on a leaf. */
  expanded?: boolean;
}

/** The lines of an outline, leaving out what is under those that are not open. */
export function rowsOf(outline: readonly Line[], isOpen: (line: Line) => boolean): Row[] {
  const rows: Row[] = [];
  // A chain of replies can be deeper than the call stack.
  const waiting: Row[] = [];
  const queue = (items: readonly Line[], parent?: Row): void => {
    const level = (parent?.level ?? 0) + 1;
    const made = items.map((item, index): Row => {
      const key = item.repeat ? `${item.id} ${item.edge}` : item.id;
      const expanded = item.children?.length ? isOpen(item) : undefined;
      return { key, item, parent, level, position: index + 1, siblings: items.length, expanded };
    });
    for (const row of made.reverse()) waiting.push(row);
  };
  queue(outline);
  for (let row = waiting.pop(); row; row = waiting.pop()) {
    rows.push(row);
    if (row.expanded) queue(row.item.children ?? [], row);
  }
  return rows;
}

/** The lines that match, with those that they are under and those that are under them. */
export function matching(rows: readonly Row[], matches: (row: Row) => boolean): Row[] {
  const under = new Set<Row | undefined>();
  const kept = new Set<Row>();
  for (const found of rows) {
    if (!under.has(found.parent) && !matches(found)) continue;
    under.add(found);
    for (let row: Row | undefined = found; row && !kept.has(row); row = row.parent) kept.add(row);
  }
  return rows.filter((row) => kept.has(row));
}

import { memo, useMemo, type ReactNode } from "react";
import type { NodeType } from "../core";
import type { Card, Drawing } from "./arrangement";
import type { Frame } from "./camera";
import { measureAt } from "./face";
import { centre, type Box } from "./layout/geometry";
import { Space } from "./layout/space";
import { wrap } from "./layout/wrap";
import { cardsIn, isLong } from "./scene";
import { NODE_ICONS } from "./symbols";

interface BlocksProps {
  drawing: Drawing;
  frame: Frame;
  /** The cards that are drawn in full. */
  except: readonly Card[];
}

/** More cards than can be drawn one by one: a block for each and a stroke for each short edge, in one path a type. */
export const Blocks = memo(function Blocks({ drawing, frame, except }: BlocksProps): ReactNode {
  const blocks = new Map<string, string>();
  const strokes = new Map<string, string>();
  const inSight = new Set(cardsIn(drawing, frame.area));
  for (const card of except) inSight.delete(card);
  for (const { node, x, y, width, height } of inSight) {
    blocks.set(node.type, `${blocks.get(node.type) ?? ""}M${x} ${y}h${width}v${height}h${-width}z`);
  }
  for (const edge of drawing.edges) {
    const [from, to] = [drawing.cards.get(edge.from), drawing.cards.get(edge.to)];
    if (!from || !to || !inSight.has(from) || isLong(from, to)) continue;
    const [a, b] = [centre(from), centre(to)];
    strokes.set(edge.type, `${strokes.get(edge.type) ?? ""}M${a.x} ${a.y}L${b.x} ${b.y}`);
  }
  // A line under a pixel wide and a block with crisp edges both take the rasteriser's fast paths.
  return (
    <g aria-hidden className="pointer-events-none">
      {Array.from(strokes, ([type, d]) => (
        <path key={type} data-type={type} d={d} fill="none" stroke="currentColor" strokeWidth={0.7 / frame.view.k} />
      ))}
      {Array.from(blocks, ([type, d]) => (
        <path key={type} data-type={type} d={d} className="graph-blocks" shapeRendering="crispEdges" />
      ))}
    </g>
  );
});

const WEIGHT: Record<NodeType, number> = {
  Decision: 4,
  Question: 2,
  Claim: -2,
  Concept: -3,
  Evidence: -3,
  Person: -Infinity,
};
const HEADLINE = { width: 150, size: 12, line: 15, lines: 4, chrome: 34, apart: 36, most: 70 };

interface HeadlinesProps {
  drawing: Drawing;
  frame: Frame;
  /** Named whatever else is there. */
  pointed: Card | undefined;
}

/** As a map names its cities: from afar, the cards that most depends on are named in type that can be read. */
export function Headlines({ drawing, frame, pointed }: HeadlinesProps): ReactNode {
  const ranked = useMemo(() => byWeight(drawing), [drawing]);
  const chosen = useMemo(() => {
    const taken = new Space();
    const cards: Card[] = [];
    const inSight = new Set(cardsIn(drawing, frame.area));
    for (const card of ranked) {
      if (cards.length === HEADLINE.most) break;
      if (!inSight.has(card) || taken.blocker({ ...onScreen(card, frame), width: 1, height: 1 }, HEADLINE.apart))
        continue;
      const box = headlineBox(card, frame);
      if (taken.blocker(box, HEADLINE.apart)) continue;
      taken.add(box);
      cards.push(card);
    }
    return cards;
  }, [drawing, ranked, frame]);

  return (pointed && !chosen.includes(pointed) ? [...chosen, pointed] : chosen).map((card) => {
    const { x, y } = onScreen(card, frame);
    const Icon = NODE_ICONS[card.node.type];
    return (
      <div
        key={card.node.id}
        aria-hidden
        data-headline={card.node.id}
        data-type={card.node.type}
        style={{ left: x, top: y, maxWidth: HEADLINE.width + HEADLINE.chrome }}
        className={`absolute flex w-max -translate-1/2 cursor-pointer gap-1.5 rounded-lg border border-current/45 bg-raised px-1.5 py-1 ${chosen.includes(card) ? "" : "pointer-events-none"}`}
      >
        <Icon size={13} className="mt-px shrink-0" />
        <span className="line-clamp-4 text-xs/[15px] font-medium wrap-anywhere text-ink">{card.node.name}</span>
      </div>
    );
  });
}

function byWeight({ cards, edges }: Drawing): Card[] {
  const degree = new Map<string, number>();
  for (const { from, to } of edges) {
    degree.set(from, (degree.get(from) ?? 0) + 0.5);
    degree.set(to, (degree.get(to) ?? 0) + 1);
  }
  return Array.from(cards.values(), (card) => ({
    card,
    weight: WEIGHT[card.node.type] + (degree.get(card.node.id) ?? 0),
  }))
    .filter(({ weight }) => weight >= 0)
    .sort((a, b) => b.weight - a.weight)
    .map(({ card }) => card);
}

function onScreen(card: Card, { view }: Frame): { x: number; y: number } {
  const { x, y } = centre(card);
  return { x: view.applyX(x), y: view.applyY(y) };
}

function headlineBox(card: Card, frame: Frame): Box {
  const lines = wrap(card.node.name, HEADLINE.width, measureAt(HEADLINE.size)).length;
  const [width, height] = [HEADLINE.width + HEADLINE.chrome, Math.min(lines, HEADLINE.lines) * HEADLINE.line + 10];
  const { x, y } = onScreen(card, frame);
  return { x: x - width / 2, y: y - height / 2, width, height };
}

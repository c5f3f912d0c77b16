import { clsx } from "clsx";
import { memo, useMemo, type ReactNode } from "react";
import type { NodeType } from "../core";
import type { Card, Drawing } from "./arrangement";
import type { Frame } from "./camera";
import { measureAt } from "./face";
import { bounds, centre, overlap, type Box } from "./layout/geometry";
import { Space } from "./layout/space";
import { wrap } from "./layout/wrap";
import { cardsIn, isLong } from "./scene";
import { NodeIcon } from "./symbols";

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
  Decision: 8,
  Question: 2,
  Claim: -2,
  Concept: -3,
  Evidence: -3,
  Person: -Infinity,
};
const HEADLINE = { width: 150, size: 12, line: 15, lines: 4, chrome: 38, apart: 36, most: 70 };

interface HeadlinesProps {
  drawing: Drawing;
  frame: Frame;
  /** Named whatever else is there. */
  pointed: Card | undefined;
}

/** As a map names its cities: from afar, the cards that most depends on are named in type that can be read. */
export function Headlines({ drawing, frame, pointed }: HeadlinesProps): ReactNode {
  const ranked = useMemo(() => byWeight(drawing), [drawing]);
  const whole = useMemo(() => bounds(drawing.cards.values()), [drawing]);
  const chosen = useMemo(() => {
    const taken = new Space();
    const boxes = new Map<Card, Box>();
    for (const card of ranked) {
      if (boxes.size === HEADLINE.most) break;
      if (!overlap(card, frame.area) || taken.blocker(onScreen(card, frame), HEADLINE.apart)) continue;
      const box = headlineBox(card, frame, whole);
      if (taken.blocker(box, HEADLINE.apart)) continue;
      taken.add(box);
      boxes.set(card, box);
    }
    return boxes;
  }, [ranked, whole, frame]);

  const shown = pointed ? new Map(chosen).set(pointed, headlineBox(pointed, frame, whole)) : chosen;
  return Array.from(shown, ([card, box]) => {
    const { x, y } = centre(box);

    return (
      <div
        key={card.node.id}
        aria-hidden
        data-headline={card.node.id}
        data-type={card.node.type}
        data-status={card.node.status}
        style={{ left: x, top: y, width: box.width }}
        className={clsx(
          "absolute flex -translate-1/2 cursor-pointer gap-1.5 rounded-lg border border-current/45 bg-raised px-1.5 py-1",
          !chosen.has(card) && "pointer-events-none",
        )}
      >
        <NodeIcon type={card.node.type} className="mt-px size-3.5" />
        <span className="line-clamp-4 text-xs/[15px] font-medium wrap-anywhere text-ink">{card.node.name}</span>
      </div>
    );
  });
}

function isOutOfForce({ node }: Card): boolean {
  return node.status === "superseded" || !!node.aside;
}

function byWeight({ cards, edges }: Drawing): Card[] {
  const degree = new Map<string, number>();
  for (const { from, to } of edges) {
    degree.set(from, (degree.get(from) ?? 0) + 0.5);
    degree.set(to, (degree.get(to) ?? 0) + 1);
  }
  return Array.from(cards.values(), (card) => ({
    card,
    weight: (isOutOfForce(card) ? WEIGHT.Claim : WEIGHT[card.node.type]) + (degree.get(card.node.id) ?? 0),
  }))
    .filter(({ weight }) => weight >= 0)
    .sort((a, b) => b.weight - a.weight)
    .map(({ card }) => card);
}

function onScreen({ x, y, width, height }: Box, { view }: Frame): Box {
  return { x: view.applyX(x), y: view.applyY(y), width: width * view.k, height: height * view.k };
}

/** Over its card, but not sticking out of the graph's sides, where a fitted view would cut it. */
function headlineBox(card: Card, frame: Frame, whole: Box = card): Box {
  const measure = measureAt(HEADLINE.size);
  const lines = wrap(card.node.name, HEADLINE.width, measure).slice(0, HEADLINE.lines);
  const width = Math.ceil(Math.max(...lines.map((line) => measure(line.trimEnd())))) + HEADLINE.chrome;
  const height = lines.length * HEADLINE.line + 10;
  const [middle, sides] = [centre(onScreen(card, frame)), onScreen(whole, frame)];
  const x = Math.max(sides.x, Math.min(sides.x + sides.width - width, middle.x - width / 2));
  return { x, y: middle.y - height / 2, width, height };
}

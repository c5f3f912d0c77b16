import { useLayoutEffect, useMemo, useRef, type ReactNode } from "react";
import { useStrings } from "../i18n";
import { useView } from "../room/useRoom";
import type { Card, Drawing } from "./arrangement";
import type { Camera, Frame } from "./camera";
import { CardShape } from "./CardShape";
import { EdgeLabel, EdgeShape } from "./EdgeShape";
import { authorship } from "./filters";
import { overlap } from "./layout/geometry";
import { Blocks, Headlines } from "./Overview";
import { cardsIn, edgesOf, saidWith, withNeighbours } from "./scene";
import { vocabulary } from "./vocabulary";

interface SheetProps {
  camera: Camera;
  frame: Frame;
  drawing: Drawing;
  allAuthorship: boolean;
  /** The item under the pointer or the keyboard's focus. */
  pointed: string | undefined;
  /** The selected item, or the items of the selected message. */
  marked: ReadonlySet<string>;
  /** Whether the marked items put the rest in the shade. */
  spotlight: boolean;
  /** The card that the keyboard is on. It is never culled, or focus would be lost. */
  current: string | undefined;
  /** The card being dragged, where it is now. */
  held: Card | undefined;
}

/** Up to this many cards are drawn one by one, and a graph no larger is never culled. */
const MOST_CARDS = 320;
/** Below this scale no label can be read. */
export const FAR = 0.45;

/** One frame of the graph, at the level of detail that its scale and the number of cards in it allow. */
export function Sheet({
  camera,
  frame,
  drawing,
  allAuthorship,
  pointed,
  marked,
  spotlight,
  current,
  held,
}: SheetProps): ReactNode {
  const words = useStrings(vocabulary);
  const members = useView((snapshot) => snapshot.members);
  const { view, width, height, margin } = frame;
  const far = view.k < FAR;

  const sheet = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const drift = (): void => sheet.current?.style.setProperty("transform", camera.drift(frame));
    drift();
    return camera.subscribe(drift);
  }, [camera, frame]);

  const area = drawing.cards.size > MOST_CARDS ? frame.area : undefined;
  const inSight = useMemo(() => (area ? cardsIn(drawing, area) : [...drawing.cards.values()]), [drawing, area]);
  const crowded = far && inSight.length > MOST_CARDS;
  const detailed = useMemo(() => {
    if (!crowded) return inSight;
    const onScreen = frame.resting ? cardsIn(drawing, frame.resting) : [];
    return onScreen.length > MOST_CARDS ? [] : onScreen;
  }, [crowded, inSight, drawing, frame]);
  const cards = useMemo(
    () => (held ? detailed.map((card) => (card.node.id === held.node.id ? held : card)) : detailed),
    [detailed, held],
  );

  const inHand = pointed ?? (marked.size === 1 ? [...marked][0] : undefined);
  const labels = far ? undefined : words.edge;
  const argument = useMemo(() => edgesOf(cards, drawing, labels), [cards, drawing, labels]);
  // An arrow to an author runs behind other cards, and seems to start at them unless they are dimmed.
  const credited = pointed ?? (drawing.cards.get(inHand ?? "")?.node.member ? inHand : undefined);
  const authors = useMemo(() => {
    if (!allAuthorship && credited === undefined) return [];
    const edges = authorship(drawing, members, allAuthorship ? undefined : credited);
    return edgesOf(cards, { ...drawing, edges }, labels);
  }, [cards, drawing, labels, members, allAuthorship, credited]);
  const edges = [...authors, ...argument];
  const lit = new Set(marked);
  if (inHand !== undefined) {
    const near = withNeighbours(
      inHand,
      edges.map(({ edge }) => edge),
    );
    for (const id of [...near, ...saidWith(drawing.cards.get(inHand), cards)]) lit.add(id);
  }

  const shown = new Map(cards.map((card) => [card.node.id, card]));
  const visible = camera.visible();
  const tabStop =
    drawing.cards.get(current ?? "") ??
    inSight.find((card) => overlap(card, visible)) ??
    [...drawing.cards.values()].at(-1);
  for (const card of [tabStop, ...Array.from(marked, (id) => drawing.cards.get(id))]) {
    if (card && !shown.has(card.node.id)) shown.set(card.node.id, card);
  }

  return (
    <div ref={sheet} className="graph-sheet absolute top-0 left-0 origin-top-left will-change-transform">
      <svg
        role="presentation"
        className="graph-drawing absolute max-w-none"
        style={{ left: -margin, top: -margin }}
        width={width + 2 * margin}
        height={height + 2 * margin}
        data-far={far || undefined}
        data-dim={((pointed !== undefined || spotlight) && !held && !crowded) || undefined}
      >
        <g transform={`translate(${view.x + margin} ${view.y + margin}) scale(${view.k})`}>
          {crowded && <Blocks drawing={drawing} frame={frame} except={detailed} />}
          <g aria-hidden>
            {edges.map((routed) => (
              <EdgeShape
                key={routed.edge.id}
                routed={routed}
                lit={lit.has(routed.edge.id)}
                marked={marked.has(routed.edge.id)}
              />
            ))}
            {labels &&
              edges.map((routed) => <EdgeLabel key={routed.edge.id} routed={routed} lit={lit.has(routed.edge.id)} />)}
          </g>
          {Array.from(shown, ([id, card]) => (
            <CardShape
              key={id}
              card={card}
              author={members.get(card.node.proposedBy ?? "")?.name}
              far={far}
              lit={lit.has(id)}
              marked={marked.has(id)}
              tabIndex={id === tabStop?.node.id ? 0 : -1}
            />
          ))}
          {held && <CardShape card={held} author={members.get(held.node.proposedBy ?? "")?.name} far={far} marked />}
        </g>
      </svg>
      {far && <Headlines drawing={drawing} frame={frame} pointed={drawing.cards.get(inHand ?? "")} />}
    </div>
  );
}

import { useId, useRef, useState, type KeyboardEvent, type MouseEvent, type PointerEvent, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { useStrings } from "../i18n";
import { useRoom } from "../room/useRoom";
import type { Card, Drawing } from "./arrangement";
import type { Camera, Frame } from "./camera";
import { Cursors, cursorAt } from "./Cursors";
import { CARD_GAP, type Point } from "./layout/geometry";
import { towards } from "./layout/towards";
import { cardsIn, withNeighbours } from "./scene";
import { FAR, Sheet } from "./Sheet";
import { strings } from "./strings";
import { useDrag } from "./useDrag";

interface StageProps {
  camera: Camera;
  frame: Frame;
  drawing: Drawing;
  allAuthorship: boolean;
  marked: ReadonlySet<string>;
  spotlight: boolean;
  onMove: (id: string, to: Point) => void;
  onFit: () => void;
}

const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const NUDGE = 2 * CARD_GAP;
export const ZOOM_STEP = 1.4;

/** Takes the pointer and the keyboard for the cards. Panning and zooming are the camera's. */
export function Stage({ onMove, onFit, ...sheet }: StageProps): ReactNode {
  const { camera, drawing, marked } = sheet;
  const t = useStrings(strings);
  const room = useRoom();
  const help = useId();
  const stage = useRef<HTMLDivElement>(null);
  const [pointed, setPointed] = useState<string>();
  const [current, setCurrent] = useState<string>();

  const held = useDrag(stage, {
    camera,
    grab: (press) => {
      const id = attributeAt(press.target, "data-item") ?? "";
      // A finger has no empty ground to pan by in a dense graph, so it drags only the selected card.
      return "touches" in press && (press.touches.length > 1 || !marked.has(id)) ? undefined : drawing.cards.get(id);
    },
    drop: (card) => onMove(card.node.id, card),
  });

  function itemAt(event: MouseEvent): string | undefined {
    const named = ["data-item", "data-headline", "data-edge"].map((name) => attributeAt(event.target, name));
    return named.find(Boolean) ?? cardsIn(drawing, { ...camera.pointAt(event), width: 0, height: 0 })[0]?.node.id;
  }

  function point(event: PointerEvent): void {
    room.moveCursor(cursorAt(drawing, camera.pointAt(event)));
    if (event.pointerType === "touch" || event.buttons !== 0) return;
    const id = itemAt(event);
    setPointed(id !== undefined && drawing.cards.has(id) ? id : undefined);
  }

  function leave(): void {
    room.moveCursor(null);
    setPointed(undefined);
  }

  function click(event: MouseEvent): void {
    const item = itemAt(event);
    if (drawing.cards.has(item ?? "")) setCurrent(item);
    room.select(item === undefined ? {} : { item });
    if (camera.view.k < FAR) setPointed(undefined);
  }

  /** Left and right follow an edge where there is one. */
  function step(from: Card, arrow: Point): void {
    const linked = arrow.x === 0 ? [] : [...withNeighbours(from.node.id, drawing.edges)];
    const card =
      towards(
        from,
        arrow,
        linked.flatMap((id) => drawing.cards.get(id) ?? []),
      ) ??
      towards(from, arrow, drawing.cards.values()) ??
      from;
    flushSync(() => setCurrent(card.node.id));
    stage.current?.querySelector<SVGElement>('[data-item][tabindex="0"]')?.focus({ preventScroll: true });
  }

  function focused(target: Element): void {
    const card = drawing.cards.get(attributeAt(target, "data-item") ?? "");
    if (!card || !target.matches(":focus-visible")) return;
    setCurrent(card.node.id);
    setPointed(card.node.id);
    camera.onGesture();
    camera.reveal(card);
  }

  function press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const card = drawing.cards.get(attributeAt(event.target, "data-item") ?? "");
    const arrow = ARROWS[event.key];
    if (card && arrow && event.shiftKey)
      onMove(card.node.id, { x: card.x + arrow.x * NUDGE, y: card.y + arrow.y * NUDGE });
    else if (card && arrow) step(card, arrow);
    else if (card && (event.key === "Enter" || event.key === " ")) room.select({ item: card.node.id });
    else if (event.key === "Escape") room.select({});
    else if (event.key === "+" || event.key === "=") camera.zoomBy(ZOOM_STEP);
    else if (event.key === "-") camera.zoomBy(1 / ZOOM_STEP);
    else if (event.key.toLowerCase() === "f") onFit();
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={stage}
      role="application"
      aria-label={t.graph}
      aria-describedby={help}
      className="absolute inset-0"
      onPointerMove={point}
      onPointerLeave={leave}
      onClick={click}
      onKeyDown={press}
      onFocus={(event) => focused(event.target)}
      onBlur={() => setPointed(undefined)}
    >
      <p id={help} hidden>
        {t.keys}
      </p>
      <Sheet
        {...sheet}
        pointed={drawing.cards.has(pointed ?? "") ? pointed : undefined}
        current={current}
        held={held}
      />
      <Cursors camera={camera} drawing={drawing} />
    </div>
  );
}

function attributeAt(target: EventTarget | null, name: string): string | undefined {
  return (target instanceof Element && target.closest(`[${name}]`)?.getAttribute(name)) || undefined;
}

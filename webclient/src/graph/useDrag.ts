import { drag, type D3DragEvent } from "d3-drag";
import { select } from "d3-selection";
import { useEffect, useEffectEvent, useState, type RefObject } from "react";
import type { Card } from "./arrangement";
import type { Camera } from "./camera";
import type { Point } from "./layout/geometry";

interface Dragging {
  camera: Camera;
  /** The card that a press takes hold of. Any other press is left to the camera. */
  grab: (press: MouseEvent | TouchEvent) => Card | undefined;
  drop: (card: Card) => void;
}

interface Grip extends Point {
  card: Card;
}

/** Screen pixels that a press may slip by and still be a click. */
const SLIP = 4;

/** Lets cards inside `surface` be dragged, and returns the one in hand, where it is now. */
export function useDrag(surface: RefObject<HTMLElement | null>, dragging: Dragging): Card | undefined {
  const [held, setHeld] = useState<Card>();
  const { camera } = dragging;
  const grab = useEffectEvent(dragging.grab);
  const drop = useEffectEvent(dragging.drop);

  useEffect(() => {
    if (!surface.current) return;
    let moved: Card | undefined;
    const behaviour = drag<HTMLElement, unknown, Grip | undefined>()
      .clickDistance(SLIP)
      .subject((event: D3DragEvent<HTMLElement, unknown, unknown>) => {
        const card = grab(event.sourceEvent as MouseEvent | TouchEvent);
        return card && { card, x: event.x, y: event.y };
      })
      .on("drag", ({ x, y, subject }: D3DragEvent<HTMLElement, unknown, Grip>) => {
        const [dx, dy] = [x - subject.x, y - subject.y];
        if (!moved && Math.hypot(dx, dy) <= SLIP) return;
        moved = { ...subject.card, x: subject.card.x + dx / camera.view.k, y: subject.card.y + dy / camera.view.k };
        setHeld(moved);
      })
      .on("end", () => {
        if (moved) drop(moved);
        setHeld((moved = undefined));
      });
    const selection = select(surface.current).call(behaviour);
    return () => void selection.on(".drag", null);
  }, [surface, camera]);
  return held;
}

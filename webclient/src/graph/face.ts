import { useEffect, useState } from "react";
import type { NodeType } from "../core";
import { CARD_WIDTH } from "./layout/geometry";
import { wrap, type Measure } from "./layout/wrap";

/** A card's label, wrapped, and the size that this gives the card. */
export interface Face {
  lines: string[];
  width: number;
  height: number;
  /** Where the first line starts. */
  x: number;
  baseline: number;
}

export const LINE_HEIGHT = 18;
export const PADDING = 13;

/** These match the sizes in graph.css. */
const NAME_SIZE = 14;
export const NOTE_SIZE = 11;
const FONT = `500 100px "Inter Variable", system-ui, sans-serif`;

const widths = new Map<string, number>();
let ruler: CanvasRenderingContext2D | null | undefined;

/** Whether labels can be measured yet: the font that draws them has arrived, or never will. */
export function useFont(): boolean {
  const [settled, setSettled] = useState(false);
  useEffect(() => void Promise.allSettled([document.fonts.load(FONT)]).then(() => setSettled(true)), []);
  return settled;
}

/** Measures text of one font size. Words recur, so each is measured once. */
export function measureAt(size: number): Measure {
  return (text) => {
    let width = widths.get(text);
    if (width === undefined) {
      ruler ??= Object.assign(document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D, {
        font: FONT,
      });
      widths.set(text, (width = ruler.measureText(text).width));
    }
    return (width * size) / 100;
  };
}

/** A font for another script has arrived, so what was measured in its stand-in is wrong. */
export function forgetWidths(): void {
  widths.clear();
}

/** Concepts and people have an icon beside their name. The rest have a header with their type and author. */
export function hasHeader(type: NodeType): boolean {
  return type !== "Concept" && type !== "Person";
}

export function faceOf(type: NodeType, name: string): Face {
  const [x, baseline] = hasHeader(type) ? [PADDING, 41] : [35, 23];
  const lines = wrap(name, CARD_WIDTH - x - PADDING, measureAt(NAME_SIZE));
  const widest = (): number => Math.max(...lines.map(measureAt(NAME_SIZE)));
  const width = hasHeader(type) ? CARD_WIDTH : Math.min(CARD_WIDTH, Math.ceil(x + widest() + PADDING + 6));
  return { lines, width, x, baseline, height: baseline + (lines.length - 1) * LINE_HEIGHT + PADDING };
}

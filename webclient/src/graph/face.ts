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
/** This asks for the Latin part of the font alone. */
const LATIN = "a";

const letters = new Float32Array(256);
const words = new Map<string, number>();
let ruler: CanvasRenderingContext2D | null | undefined;

/** Whether labels can be measured yet: the font that draws them has arrived, or never will. */
export function useFont(): boolean {
  const [settled, setSettled] = useState(() => document.fonts.check(FONT, LATIN));
  useEffect(() => void Promise.allSettled([document.fonts.load(FONT, LATIN)]).then(() => setSettled(true)), []);
  return settled;
}

function widthOf(text: string): number {
  ruler ??= Object.assign(document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D, {
    font: FONT,
  });
  return ruler.measureText(text).width;
}

/** Latin-1 is summed letter by letter, which misses only kerning and saves thousands of calls to the canvas. */
function cachedWidthOf(text: string): number {
  let sum = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code >= letters.length) {
      const width = words.get(text) ?? widthOf(text);
      words.set(text, width);
      return width;
    }
    sum += letters[code] ||= widthOf(text.charAt(i));
  }
  return sum;
}

export function measureAt(size: number): Measure {
  return (text) => (cachedWidthOf(text) * size) / 100;
}

/** Forgets what was measured in other scripts, whose fonts load only once they are used. Says if there was any. */
export function forgetWidths(): boolean {
  const any = words.size > 0;
  words.clear();
  return any;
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

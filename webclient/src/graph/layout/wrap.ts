export type Measure = (text: string) => number;

const graphemes = new Intl.Segmenter();

/**
 * Breaks a label into lines no wider than `width`, since SVG text does not wrap. A line keeps the space that
 * ends it, so the lines joined are the label, for search and for screen readers.
 */
export function wrap(text: string, width: number, measure: Measure): string[] {
  const lines: string[] = [];
  const space = measure(" ");
  let line = "";
  let used = 0;

  const append = (piece: string, size: number): void => {
    if (line && used + size > width) {
      lines.push(line);
      line = "";
      used = 0;
    }
    line += piece;
    used += size;
  };

  for (const word of text.trim().split(/\s+/)) {
    if (line) {
      line += " ";
      used += space;
    }
    const size = measure(word);
    if (size <= width) append(word, size);
    else for (const { segment } of graphemes.segment(word)) append(segment, measure(segment));
  }
  return [...lines, line];
}

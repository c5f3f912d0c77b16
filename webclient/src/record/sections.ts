/**
 * Cuts markdown before each heading, so that a change to a long record parses only the sections that it touches.
 * People's text cannot start a line with a heading or a fence: the core escapes it.
 */
export function sectionsOf(markdown: string): string[] {
  return markdown.split(/^(?=#{1,6} )/m);
}

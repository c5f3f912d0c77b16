/**
 * Ignores case, accents, and the difference between typographic and plain apostrophes, quotes and dashes.
 * The length stays the same, so a place in the result is a place in the text.
 */
export function simplify(text: string): string {
  return text
    .replace(/[‘’ʼ´`]/g, "'")
    .replace(/[“”„«»]/g, '"')
    .replace(/[\u2010-\u2015]/g, "-")
    .replace(/[\u00c0-\u04ff\u1e00-\u1fff]/g, (letter) => letter.normalize("NFD").charAt(0))
    .toLowerCase();
}

/** The words of a query, simplified. */
export function wordsOf(query: string): string[] {
  return simplify(query).split(/\s+/).filter(Boolean);
}

/** A query, trimmed, or "" if it has no letter or digit yet, as when only "¿" has been typed. */
export function searchable(query: string | null | undefined): string {
  return query && /[\p{L}\p{N}]/u.test(query) ? query.trim() : "";
}

/** A test for text that has every word of a query, in any order. */
export function searchFor(query: string): (text: string) => boolean {
  const words = wordsOf(query);
  return (text) => {
    const haystack = simplify(text);
    return words.every((word) => haystack.includes(word));
  };
}

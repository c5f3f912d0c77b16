/** Ignores case and accents. The length stays the same, so a place in the result is a place in the text. */
export function fold(text: string): string {
  return text.replace(/[\u00c0-\u04ff\u1e00-\u1fff]/g, (letter) => letter.normalize("NFD").charAt(0)).toLowerCase();
}

/** A test for text that has every word of a query, whatever its case and accents. */
export function searchFor(query: string): (text: string) => boolean {
  const words = fold(query).split(/\s+/).filter(Boolean);
  return (text) => {
    const haystack = fold(text);
    return words.every((word) => haystack.includes(word));
  };
}

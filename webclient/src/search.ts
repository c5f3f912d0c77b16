function folded(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/** A test for text that has every word of a query, whatever its case and accents. */
export function searchFor(query: string): (text: string) => boolean {
  const words = folded(query).split(/\s+/).filter(Boolean);
  return (text) => {
    const haystack = folded(text);
    return words.every((word) => haystack.includes(word));
  };
}

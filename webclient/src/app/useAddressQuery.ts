import { useEffect, useState } from "react";
import { useSearch } from "wouter";
import { navigate } from "wouter/use-browser-location";

/** Typing reaches the address after this pause. Safari refuses more than a few changes of address in a second. */
const PAUSE_MS = 200;

export type Query = Partial<Record<string, string>>;

interface AddressQuery {
  /** What the controls show, at once. */
  typed: Query;
  /** The address's query string, without its "?", which follows after a pause. */
  search: string;
  change: (changes: Query) => void;
}

/** Keeps a page's search and filters in its address, so that they survive a reload and can be sent to someone. */
export function useAddressQuery(): AddressQuery {
  useSearch(); // It decodes what it returns, so it only tells of changes.
  const search = location.search.slice(1);
  const [pending, setPending] = useState<Query>();
  useEffect(() => {
    if (!pending) return;
    const timer = setTimeout(() => {
      const next = new URLSearchParams(
        Object.entries(pending).flatMap(([name, value]) => (value ? [[name, value]] : [])),
      );
      navigate(next.size > 0 ? `${location.pathname}?${next.toString()}` : location.pathname, { replace: true });
      setPending(undefined);
    }, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [pending]);
  const typed = pending ?? Object.fromEntries(new URLSearchParams(search));
  return { typed, search, change: (changes) => setPending({ ...typed, ...changes }) };
}

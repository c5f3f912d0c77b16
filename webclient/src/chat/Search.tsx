import { ChevronDown, ChevronUp, Search as SearchIcon, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useStrings } from "../i18n";
import { useRoom } from "../room/useRoom";
import { fold } from "../search";
import { IconButton } from "../ui";
import { strings } from "./strings";

interface SearchProps {
  query: string;
  onQuery: (query: string) => void;
  onFound: (message: string) => void;
}

/** Finds messages by their text or their author's name, from the latest backwards. */
export function Search({ query, onQuery, onFound }: SearchProps): ReactNode {
  const t = useStrings(strings);
  const { view } = useRoom();
  const [result, setResult] = useState({ at: 0, count: 0 });

  /** Searches anew at each step, since messages keep arriving. */
  function go(text: string, to: number): void {
    onQuery(text);
    const wanted = fold(text.trim());
    if (!wanted) return;
    const { messages, members } = view.getSnapshot();
    const authors = new Set(
      [...members.values()].filter(({ name }) => fold(name).includes(wanted)).map(({ id }) => id),
    );
    const found = messages.filter((message) => authors.has(message.author) || fold(message.text).includes(wanted));
    const at = found.length > 0 ? (to + found.length) % found.length : 0;
    setResult({ at, count: found.length });
    if (found[at]) onFound(found[at].id);
  }

  return (
    <div
      role="search"
      className="flex h-10 shrink-0 items-center gap-1 border-b pr-2 pl-4 has-[input:focus]:border-accent md:h-11"
    >
      <SearchIcon aria-hidden size={15} className="shrink-0 text-muted" />
      <input
        type="search"
        aria-label={t.search}
        placeholder={t.search}
        value={query}
        onChange={({ target }) => go(target.value, -1)}
        onKeyDown={({ key, shiftKey }) => {
          if (key === "Enter") go(query, result.at + (shiftKey ? 1 : -1));
          if (key === "Escape") onQuery("");
        }}
        className="h-full min-w-0 grow px-1.5 text-base outline-none sm:text-sm [&::-webkit-search-cancel-button]:hidden"
      />
      {query.trim() && (
        <>
          <span role="status" className="px-1 text-xs whitespace-nowrap text-muted tabular-nums">
            {t.found(result.at + 1, result.count)}
          </span>
          <IconButton icon={ChevronUp} size="sm" label={t.older} onClick={() => go(query, result.at - 1)} />
          <IconButton icon={ChevronDown} size="sm" label={t.newer} onClick={() => go(query, result.at + 1)} />
          <IconButton icon={X} size="sm" label={t.endSearch} onClick={() => onQuery("")} />
        </>
      )}
    </div>
  );
}

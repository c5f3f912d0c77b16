import { ChevronDown, ChevronUp, Search as SearchIcon, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useMemo, useState } from "react";
import type { Snapshot } from "../core";
import { useStrings } from "../i18n";
import { useView } from "../room/useRoom";
import { searchFor } from "../search";
import { IconButton, isComposing } from "../ui";
import { strings } from "./strings";

interface SearchProps {
  query: string;
  onQuery: (query: string) => void;
  onFound: (message: string) => void;
  /** Moves the keyboard's focus to the chat. */
  onLeave: () => void;
}

/** The ids of the messages that have every word of a query, in their text or their author's name. */
function find(query: string, messages: Snapshot["messages"], members: Snapshot["members"]): string[] {
  if (!query.trim()) return [];
  const matches = searchFor(query);
  return messages
    .filter(({ author, text }) => matches(`${members.get(author)?.name ?? ""} ${text}`))
    .map(({ id }) => id);
}

/** Finds messages, from the latest backwards. The count follows the messages that arrive meanwhile. */
export function Search({ query, onQuery, onFound, onLeave }: SearchProps): ReactNode {
  const t = useStrings(strings);
  const messages = useView((snapshot) => snapshot.messages);
  const members = useView((snapshot) => snapshot.members);
  const ready = useView((snapshot) => snapshot.ready);
  const found = useMemo(() => (ready ? find(query, messages, members) : []), [ready, query, messages, members]);
  const [current, setCurrent] = useState<string>();
  const at = current === undefined ? found.length - 1 : found.indexOf(current);

  function show(message: string | undefined): void {
    setCurrent(message);
    if (message) onFound(message);
  }
  const step = (by: number): void => show(found.at((at + by) % found.length));

  const showLatest = useEffectEvent(() => show(found.at(-1)));
  useEffect(() => showLatest(), [query, ready]);

  function press(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "Enter") step(event.shiftKey ? 1 : -1);
    else if (event.key === "Escape") onQuery("");
    else if (event.key === "ArrowDown") onLeave();
    else return;
    event.preventDefault();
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
        onChange={({ target }) => onQuery(target.value)}
        onKeyDown={press}
        className="h-full min-w-0 grow px-1.5 text-base outline-none sm:text-sm [&::-webkit-search-cancel-button]:hidden"
      />
      {ready && query.trim() && (
        <>
          <span role="status" className="px-1 text-xs whitespace-nowrap text-muted tabular-nums">
            {t.found(at + 1, found.length)}
          </span>
          <IconButton icon={ChevronUp} size="sm" label={t.older} onClick={() => step(-1)} />
          <IconButton icon={ChevronDown} size="sm" label={t.newer} onClick={() => step(1)} />
          <IconButton icon={X} size="sm" label={t.endSearch} onClick={() => onQuery("")} />
        </>
      )}
    </div>
  );
}

import { find } from "linkifyjs";
import { simplify, wordsOf } from "../search";

export interface Run {
  text: string;
  href?: string;
}

/** A bare "main.rs" or "setup.py" is more often a file than a site. */
const ADDRESS_START = /https?:\/\/|www\./i;

/** Cuts a text at its web addresses. No address of another scheme is ever made clickable. */
export function splitAddresses(text: string): Run[] {
  if (!ADDRESS_START.test(text)) return [{ text }];
  const runs: Run[] = [];
  let at = 0;
  for (const { start, end, href, value } of find(text, "url", { defaultProtocol: "https" })) {
    if (value.search(ADDRESS_START) !== 0) continue;
    runs.push({ text: text.slice(at, start) }, { text: text.slice(start, end), href });
    at = end;
  }
  return [...runs, { text: text.slice(at) }].filter((run) => run.text !== "");
}

/** Cuts a text at the matches of a search. The pieces at odd places are the matches. */
export function splitMatches(text: string, query: string): string[] {
  const words = wordsOf(query).sort((a, b) => b.length - a.length);
  if (words.length === 0) return [text];
  const anyWord = new RegExp(`(${words.map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|")})`);
  let at = 0;
  return simplify(text)
    .split(anyWord)
    .map(({ length }) => text.slice(at, (at += length)));
}

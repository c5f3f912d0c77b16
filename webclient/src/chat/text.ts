import { find } from "linkifyjs";
import { fold, wordsOf } from "../search";

export interface Run {
  text: string;
  href?: string;
}

/** A bare "main.rs" or "setup.py" is more often a file than a site. */
const LINK_START = /https?:\/\/|www\./i;

/** Cuts a text at its web links. No other scheme is ever made a link. */
export function splitLinks(text: string): Run[] {
  if (!LINK_START.test(text)) return [{ text }];
  const runs: Run[] = [];
  let at = 0;
  for (const { start, end, href, value } of find(text, "url", { defaultProtocol: "https" })) {
    if (value.search(LINK_START) !== 0) continue;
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
  return fold(text)
    .split(anyWord)
    .map(({ length }) => text.slice(at, (at += length)));
}

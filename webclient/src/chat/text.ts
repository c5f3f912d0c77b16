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

/** The characters that markdown may hide, or show otherwise than they were written. */
const MARKUP = /[\s*_`\\+-]/g;

/** Finds some words that were selected on the screen in a message's own text, where they may have markup among them. */
export function asWritten(selected: string, text: string): string | undefined {
  const words = selected.trim();
  if (text.includes(words)) return words || undefined;
  const wanted = words.replace(MARKUP, "");
  const at = text.replace(MARKUP, "").indexOf(wanted);
  if (at < 0 || !wanted) return undefined;
  const places = text.split("").flatMap((character, place) => (character.search(MARKUP) < 0 ? place : []));
  let [start, end] = [places[at]!, places[at + wanted.length - 1]! + 1];
  // Markup that touches the words goes with them, so that a code span is not cut in half.
  while (/[*_`]/.test(text.charAt(start - 1))) start--;
  while (/[*_`]/.test(text.charAt(end))) end++;
  return text.slice(start, end);
}

const SIGN_OF_MARKDOWN = /`|\*\S|\b_\S|^ {0,3}(?:[-+*] |\d+[.)] |~~~)/m;
const DEEP_LIST = /^(?:[ \t]*(?:[-+*]|\d+[.)])[ \t]){8}/m;
const MOST_MARKERS = 600;

/** Whether a text is worth parsing as markdown. The parser's time grows faster than its markers do, so they have a limit. */
export function isMarkdown(text: string): boolean {
  if (!SIGN_OF_MARKDOWN.test(text) || DEEP_LIST.test(text)) return false;
  return (text.match(/[*`]|\b_|_\b|^[ \t]*(?:[-+]|\d+[.)])/gm)?.length ?? 0) <= MOST_MARKERS;
}

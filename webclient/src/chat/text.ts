import { find } from "linkifyjs";
import { fold } from "../search";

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
  const wanted = fold(query.trim());
  if (!wanted) return [text];
  let at = 0;
  const take = (length: number): string => text.slice(at, (at += length));
  return fold(text)
    .split(wanted)
    .flatMap((between, index) => (index === 0 ? take(between.length) : [take(wanted.length), take(between.length)]));
}

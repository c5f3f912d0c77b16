import { useEffect } from "react";
import { useRefresh } from "../../app/useRefresh";
import { simplify, wordsOf } from "../../search";
import type { Row } from "../RoomList";
import { loadOutcomes, type Outcome, useOutcomes } from "./outcomes";

const RELOAD_MS = 30_000;

/** A room that a search has found, by its title or by these outcomes. */
export interface Found {
  room: Row;
  /** `detail` is what matched, where the outcome's own text did not. */
  outcomes: (Outcome & { detail?: string })[];
}

const simplified = new WeakMap<Outcome, string[]>();

/** An outcome's text and then its details, simplified once and not for each letter that is typed. */
function textsOf(outcome: Outcome): string[] {
  if (!simplified.has(outcome)) simplified.set(outcome, [outcome.text, ...outcome.details].map(simplify));
  return simplified.get(outcome)!;
}

/** Each word must be in the room's title or in the outcome. A room whose title has them all brings all its outcomes. */
function searchRoom(room: Row, outcomes: Outcome[], words: string[]): (Found & { rank: number })[] {
  const title = simplify(room.title ?? "");
  const wanted = words.filter((word) => !title.includes(word));
  const matches = outcomes.flatMap((outcome) => {
    const [text = "", ...details] = textsOf(outcome);
    const missing = wanted.filter((word) => !text.includes(word));
    if (!missing.every((word) => details.some((detail) => detail.includes(word)))) return [];
    const detail = outcome.details[details.findIndex((each) => missing.some((word) => each.includes(word)))];
    return { ...outcome, detail, direct: words.filter((word) => text.includes(word)).length };
  });
  if (wanted.length > 0 && matches.length === 0) return [];
  matches.sort((a, b) => b.direct - a.direct);
  return [{ room, outcomes: matches, rank: wanted.length === 0 ? 0 : matches[0]?.detail ? 2 : 1 }];
}

/**
 * Searches the rooms on this device: first those found by title, then by an outcome's wording, then by its details.
 * `unread` are the rooms that have no copy to search yet, such as those last opened before copies were kept.
 */
export function useDeviceSearch(rooms: Row[], query: string): { found: Found[]; unread: Row[] } {
  const outcomes = useOutcomes();
  // People type questions, whose punctuation is no part of a word.
  const words = wordsOf(query.replace(/[¿?¡!,;"“”«»()]|[.:](?!\S)/g, " "));
  const searched = words.length > 0 ? rooms : [];
  const ids = searched.map(({ id }) => id).join(" ");
  useEffect(() => void (ids && loadOutcomes(ids.split(" "))), [ids]);
  useRefresh(() => void (ids && loadOutcomes(ids.split(" "))), RELOAD_MS);
  return {
    found: searched
      .flatMap((room) => searchRoom(room, (room.ended !== "deleted" && outcomes[room.id]) || [], words))
      .sort((a, b) => a.rank - b.rank),
    unread: searched.filter(({ id, visitedAt, ended }) => outcomes[id] === null && visitedAt && !ended),
  };
}

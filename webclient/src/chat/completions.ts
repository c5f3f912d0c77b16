import type { MarkKind, Member } from "../core";
import { simplify } from "../search";

/** The commands that graphcore reads, by the kind of mark that each makes. */
export const COMMANDS = {
  question: "/ask",
  option: "/option",
  reason: "/reason",
  objection: "/object",
  decision: "/decide",
  action: "/action",
} as const satisfies Record<MarkKind, string>;

export const MARK_KINDS = Object.keys(COMMANDS) as MarkKind[];

const MOST_NAMES = 6;

/** A word that may replace the text from `start` up to the caret. */
export interface Completion {
  start: number;
  word: string;
  /** It is set on a command. */
  kind?: MarkKind;
}

/** The kind of mark that a text's first word asks for. */
export function commandIn(text: string): MarkKind | undefined {
  const first = /^\s*(\/\S+)/.exec(text)?.[1]?.toLowerCase();
  return MARK_KINDS.find((kind) => COMMANDS[kind] === first);
}

/** The commands or names that the text before the caret may be the start of. */
export function completionsOf(beforeCaret: string, members: Iterable<Member>): Completion[] {
  if (/^\/\w*$/.test(beforeCaret)) {
    const kinds = MARK_KINDS.filter((kind) => COMMANDS[kind].startsWith(beforeCaret.toLowerCase()));
    return kinds.map((kind) => ({ start: 0, word: COMMANDS[kind], kind }));
  }
  const start = beforeCaret.lastIndexOf("@");
  // An "@" inside a word is part of an e-mail address.
  if (start < 0 || /[\p{L}\p{N}]/u.test(beforeCaret.charAt(start - 1))) return [];
  const typed = beforeCaret.slice(start + 1);
  const names = [...members].filter(({ joinedTo }) => !joinedTo).map(({ name }) => name);
  // A name that is complete needs no help, and Enter must then send the message.
  if (names.some((name) => name.toLowerCase() === typed.toLowerCase())) return [];
  const wanted = ` ${simplify(typed)}`;
  return names
    .filter((name) => ` ${simplify(name)}`.includes(wanted))
    .sort((a, b) => a.localeCompare(b))
    .slice(0, MOST_NAMES)
    .map((name) => ({ start, word: `@${name}` }));
}

import { call, type NewRoom } from "../../api";

// These types follow transcript/summary.go.
export type Format =
  | "mail"
  | "turns"
  | "slack"
  | "telegram"
  | "discord"
  | "github"
  | "table"
  | "captions"
  | "zoom"
  | "irc"
  | "whatsapp"
  | "names-above"
  | "names";

export type Reason =
  | "private"
  | "heading"
  | "reaction"
  | "notice"
  | "attachment"
  | "quote"
  | "signature"
  | "bot"
  | "correction"
  | "repeat"
  | "empty"
  | "layout";

export interface Speaker {
  name: string;
  messages: number;
  /** The name may be part of a message. The server wants to be told which before it imports the file. */
  doubtful?: boolean;
}

export interface Summary {
  format: Format;
  messages: number;
  speakers: Speaker[];
  moreSpeakers?: number;
  /** Words before a colon that were read as part of a message. */
  labels?: string[];
  first: { speaker: string; text: string }[];
  leftOut?: { reason: Reason; count: number; line?: number; example?: string }[];
}

/** How the server would read a file. A saved room has no summary. */
export interface Preview {
  title: string;
  summary?: Summary;
}

/** What a person has said about one name. */
export type Correction = "speaker" | "not-speaker" | `join=${string}`;

export interface Options {
  title?: string;
  channel?: string;
  dates?: string;
  listed?: boolean;
  corrections: ReadonlyMap<string, Correction>;
}

function path(file: File, { corrections, listed, ...answers }: Options, preview: boolean): string {
  const query = new URLSearchParams({ name: file.name, preview: String(preview), ...answers });
  if (listed) query.set("listed", "true");
  for (const [name, correction] of corrections) {
    if (correction.startsWith("join=")) query.append("join", name + correction.slice("join".length));
    else query.append(correction, name);
  }
  return `rooms/import?${query.toString()}`;
}

export function previewFile(token: string, file: File, options: Options, signal: AbortSignal): Promise<Preview> {
  return call("POST", path(file, options, true), token, file, signal);
}

export function importFile(token: string, file: File, options: Options, signal?: AbortSignal): Promise<NewRoom> {
  return call("POST", path(file, options, false), token, file, signal);
}

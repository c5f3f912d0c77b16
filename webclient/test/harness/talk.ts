import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { type Debate, readDebate } from "./debate";

type Turn = Debate["turns"][number];

const DEBATES = "../gold/debates/extra";
const SAVED_ROOMS = "build/bench";

/** The last message of each room that `savedRoom` makes. */
export const LAST_WORDS = "That is everything on the agenda.";

/** The English talk in a folder's `.jsonl` files, each line of which has `turns`, or else that of the project's debates. */
function readTalk(folder: string | undefined): Turn[] {
  const debates = folder
    ? readdirSync(folder)
        .filter((name) => name.endsWith(".jsonl"))
        .sort()
        .flatMap((name) => readFileSync(`${folder}/${name}`, "utf8").trim().split("\n"))
        .map((line) => JSON.parse(line) as Debate)
    : readdirSync(DEBATES).map((name) => readDebate(`${DEBATES}/${name}`));
  // A meeting's place in the order is fixed but arbitrary, so that a room of any size has a mix of the files.
  const place = (debate: Debate): string => digest(debate.turns[0]?.text ?? "");
  return debates
    .filter(({ language }) => language === "en")
    .sort((a, b) => place(a).localeCompare(place(b)))
    .flatMap(({ turns }) => turns);
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

const TURNS = readTalk(process.env.SYNAPSE_BENCH_TALK);

/** A turn, on one line. Where the talk runs out it starts again, with its words numbered so that it gives new nodes. */
export function turn(n: number): Turn {
  const { speaker, text } = TURNS[n % TURNS.length]!;
  const round = Math.floor(n / TURNS.length) || "";
  // Every version reads such a name as a speaker's.
  const plainName = `${speaker.match(/\p{L}+/u)?.[0].slice(0, 20) ?? "Guest"} ${digest(speaker).replace(/\d/g, "").slice(0, 2).toUpperCase()}`;
  return {
    speaker: plainName.trim(),
    text: text
      .replace(/\b([a-z]{5,})\b/g, `$1${round}`)
      .replace(/\s+/g, " ")
      .trim(),
  };
}

/** A room as a binary's built-in extractor reads it. That takes minutes for a long one, so it is kept for later runs. */
export function savedRoom(name: string, binary: string, messages: number): Uint8Array<ArrayBuffer> {
  const turns = Array.from({ length: messages - 1 }, (_, n) => turn(n));
  turns.push({ speaker: turn(0).speaker, text: LAST_WORDS });
  const input = turns.map(({ speaker, text }) => `${speaker}: ${text}`).join("\n");
  const path = `${SAVED_ROOMS}/${name}-${messages}-${digest(input)}.automerge`;
  if (!existsSync(path)) {
    mkdirSync(SAVED_ROOMS, { recursive: true });
    // Nothing is inherited, so no model reads it.
    execFileSync(binary, ["extract", "--format", "automerge", "--output", path], { input, env: {}, stdio: "pipe" });
  }
  return new Uint8Array(readFileSync(path));
}

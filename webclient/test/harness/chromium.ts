import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MAC = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

/** A name for this machine that the browser does not trust, as it would not trust plain HTTP on a LAN. */
export const LAN_HOST = "synapse.test";

/** The path of the first program on the PATH that has one of these names. */
export function findProgram(names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find((path) => existsSync(path));
}

export function findChromium(): string {
  const found = process.env.SYNAPSE_CHROMIUM ?? findProgram(NAMES) ?? MAC;
  if (existsSync(found)) return found;
  throw new Error(
    "The browser tests need Chromium: install it (on Debian, `apt-get install chromium`), " +
      "or set SYNAPSE_CHROMIUM to the path of Chromium or Chrome.",
  );
}

let launched: Promise<Browser> | undefined;

/** The test file's browser. It can resolve no name but LAN_HOST. */
export function browser(): Promise<Browser> {
  return (launched ??= chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-proxy-server",
      `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
    ],
  }));
}

export async function closeBrowser(): Promise<void> {
  await (await launched)?.close();
  launched = undefined;
}

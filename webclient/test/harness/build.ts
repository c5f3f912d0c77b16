import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import type { TestProject } from "vitest/node";
import { findChromium } from "./chromium";

declare module "vitest" {
  interface ProvidedContext {
    binary: string;
  }
}

/** Gives the tests a binary: the one that SYNAPSE_BINARY names, or else one built from the sources as they are now. */
export default function setup(project: TestProject): void {
  findChromium();
  project.provide("binary", process.env.SYNAPSE_BINARY ? resolve(process.env.SYNAPSE_BINARY) : build());
}

/** Go's overlay puts the new client in place of the committed one, so testing changes no tracked file. */
function build(): string {
  const run = (command: string, ...args: string[]): void =>
    void execFileSync(command, args, { stdio: "inherit", env: { ...process.env, NODE_ENV: "production" } });
  run("node", "node_modules/vite/bin/vite.js", "build", "--logLevel", "warn");
  run("node", "scripts/dist.js", "pack", "build/dist");
  const packed = (folder: string): string[] =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".gz"));
  const overlay: Record<string, string> = {};
  for (const name of packed("dist")) overlay[resolve("dist", name)] = "";
  for (const name of packed("build/dist")) overlay[resolve("dist", name)] = resolve("build/dist", name);
  writeFileSync("build/overlay.json", JSON.stringify({ Replace: overlay }));
  run("go", "build", "-overlay", "build/overlay.json", "-o", "build/synapse", "../cmd/synapse");
  return resolve("build/synapse");
}

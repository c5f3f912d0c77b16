import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, inject, test } from "vitest";
import { join, openTab } from "./harness";
import { percentile, readDebate, timeMessage } from "./harness/debate";
import { runServer, Server } from "./harness/server";

const GOLD = process.env.SYNAPSE_GOLD ?? "../gold/debates/test/bakery-delivery.json";
const OUTPUT = "../build/acceptance";
const BROWSERS = 3;

/** Unlike the tests, this run uses a model if the environment names one. */
const MODEL = Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(GROQ_|SYNAPSE_LLM_)/.test(name)));

/** The JSON export, as this browser makes it from its own copy of the room. */
async function graphOn(page: Page): Promise<string> {
  await openTab(page, "Record");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Other formats" }).click();
  await page.getByRole("menuitem", { name: "JSON" }).click();
  return readFileSync(await (await download).path(), "utf8");
}

test.for([1, 2, 3])("run %i", async (run) => {
  const { language, turns } = readDebate(GOLD);
  const server = await runServer(new Server([], MODEL));
  const room = await server.createRoom(`Acceptance run ${run}`, language);

  // A browser is one member, so a debate with more speakers than three gets more browsers.
  const speakers = [...new Set(turns.map(({ speaker }) => speaker))];
  const pages = new Map<string, Page>();
  let crashes = 0;
  for (let n = 0; n < Math.max(BROWSERS, speakers.length); n++) {
    const name = speakers[n] ?? `Listener ${n}`;
    pages.set(
      name,
      (await join(room.links.edit, name)).on("crash", () => crashes++).on("pageerror", () => crashes++),
    );
  }
  const screens = [...pages.values()];
  for (const page of screens) await page.getByText(/^Agent \(/).waitFor();

  const delays: number[] = [];
  for (const { speaker, text } of turns) {
    delays.push(Math.max(...(await timeMessage(pages.get(speaker)!, screens, text.trim())).read));
  }

  const chair = screens[0]!;
  await openTab(chair, "Record");
  await chair.getByRole("button", { name: "Close the room" }).click();
  await chair.getByRole("dialog").getByRole("button", { name: "Close the room" }).click();
  await expect.poll(() => server.record(room), { interval: 500 }).toMatch(/Machine-written|Escrita por una máquina/);
  const graph = await server.record(room, "json");
  const exported = await server.exported(room);
  const graphs: string[] = [];
  for (const page of screens) {
    await page.getByText(`Graph v${exported.version}`).waitFor();
    graphs.push(await graphOn(page));
  }

  mkdirSync(OUTPUT, { recursive: true });
  writeFileSync(`${OUTPUT}/graph-${run}.json`, graph);
  writeFileSync(`${OUTPUT}/record-${run}.md`, await server.record(room));
  const scores = spawnSync(inject("binary"), ["eval", "--gold", GOLD, "--graph", `${OUTPUT}/graph-${run}.json`], {
    encoding: "utf8",
  });
  const argued = [...exported.nodes, ...exported.edges].filter(
    ({ type }) => type !== "Person" && type !== "PROPOSED_BY",
  );
  const growing = new Set(argued.flatMap(({ sources }) => sources[0]?.turn ?? []));
  const identical = graphs.every((each) => each === graph);
  crashes += server.crashes + (server.log.match(/agent stopped/g)?.length ?? 0);
  console.log(
    [
      `Run ${run}: ${turns.length} turns, ${screens.length} browsers`,
      `  crashes                          ${crashes}`,
      `  graphs identical to the server's ${identical ? "yes" : "no"} (${exported.nodes.length} nodes, ${exported.edges.length} edges)`,
      `  message to delta on every screen p50 ${percentile(delays, 0.5)} ms, p95 ${percentile(delays, 0.95)} ms`,
      `  non-empty deltas                 ${growing.size} of ${turns.length} (${Math.round((100 * growing.size) / turns.length)}%)`,
      `  record                           build/acceptance/record-${run}.md`,
      scores.stdout + scores.stderr,
    ].join("\n"),
  );
  if (run === 3) console.log(await server.record(room));
  expect({ crashes, identical, messages: exported.messages.length }).toEqual({
    crashes: 0,
    identical: true,
    messages: turns.length,
  });
  expect(scores.stdout).not.toBe("");
});

import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { connection, join, openLine, openTab, reached, say, startServer, violations } from "./harness";
import { arguedRoom, card, press } from "./panels";
import { DEBATE } from "./scribe";

const preview = (page: Page) => page.getByRole("region", { name: /Preview of the record|Vista previa/ });

async function download(page: Page, format?: string) {
  const started = page.waitForEvent("download");
  await press(page, format ? "Other formats" : "Download");
  if (format) await page.getByRole("menuitem", { name: format }).click();
  const file = await started;
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

test("offline, each format has the same bytes as the server's export, and the saved room can be restored", async () => {
  const { server, room } = await arguedRoom();
  const line = await openLine(server);
  const page = await join(line.to(room.links.edit), "Ana", { permissions: ["clipboard-read", "clipboard-write"] });
  await card(page, "decision").waitFor();
  await say(page, "Thanks, all. ¡Hasta mañana!");
  await reached(page, "Thanks", "saved");
  await openTab(page, "Record");
  await preview(page).getByRole("heading", { name: "Which database?" }).waitFor();
  line.cut();
  await connection(page, "Offline");

  const formats = {
    md: undefined,
    "md&transcript=true": "transcript",
    madr: "MADR",
    json: "JSON",
    argdown: "Argdown",
    mermaid: "Mermaid",
  };
  for (const [format, choice] of Object.entries(formats)) {
    const [ours, theirs] = [
      await download(page, choice),
      await server.call("GET", `rooms/${room.id}/export?format=${format}`),
    ];
    expect(ours.bytes.toString("latin1"), format).toBe(Buffer.from(await theirs.arrayBuffer()).toString("latin1"));
    expect(theirs.headers.get("Content-Disposition")).toContain(ours.name);
  }
  const record = await server.record(room);
  await press(page, "Copy");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(record);

  const saved = await download(page, "whole room");
  expect(saved.name).toBe("which-database.automerge");
  const other = await startServer("--no-agent");
  expect(await other.record(await other.importRoom(saved.name, new Uint8Array(saved.bytes)))).toBe(record);
});

test.each(["en", "es"])(
  "the preview (%s) keeps text as text, leads to quotes, draws the diagram and prints alone",
  async (language) => {
    const name = `<img src=x onerror=alert(1)> ![a](http://x.test/a.png) [b](javascript:alert(1)) "#35;" \`\`\``;
    const { room } = await arguedRoom(
      [...DEBATE, { id: "odd", by: "# Zed", type: "Claim", name, edges: [["CONTRADICTS", "decision"]] }],
      "<script>x</script>",
      language,
    );
    const page = await join(room.links.view, "Ana", { colorScheme: language === "es" ? "dark" : "light" });
    await card(page, "odd").waitFor();
    await openTab(page, "Record");
    await preview(page).getByRole("heading", { name: "<script>x</script>" }).waitFor();
    await preview(page).getByRole("blockquote").getByText(name).waitFor();
    await preview(page).getByRole("img", { name: "Diagram of the core argument" }).getByText(name).waitFor();
    expect(await preview(page).locator("img, script, a:not([href^='#'], [href^='http://x.test/'])").count()).toBe(0);
    expect(await page.getByRole("button", { name: "Close the room" }).count()).toBe(0);
    expect(await violations(page)).toEqual([]);

    const links = preview(page).locator("a[href^='#']");
    expect(
      await links.evaluateAll((all) =>
        all.map((link) => link.getAttribute("href")!).filter((href) => !document.getElementById(href.slice(1))),
      ),
    ).toEqual([]);
    const address = page.url();
    await links.filter({ hasText: /\b7$/ }).first().click();
    await preview(page)
      .locator(":focus")
      .filter({ hasText: /^Turno? 7$/ })
      .waitFor();
    expect(page.url()).toBe(address);
    await press(page, "Back to where you were");
    await links.and(page.locator(":focus")).waitFor();

    // The outline of a PDF lists the headings that were printed. Paper is as narrow as a phone.
    const pdf = (await page.pdf({ format: "A4", tagged: true, outline: true })).toString("latin1");
    expect(pdf).toMatch(/\/Title \(Turno? 7\)/);
    expect(pdf.match(/\/Type \/Page\b/g)!.length).toBeGreaterThan(1);
    await page.emulateMedia({ media: "print" });
    expect((await page.locator("body").innerText()).trim()).toBe((await preview(page).innerText()).trim());
  },
);

test("closing gives the record at once and offline, the synthesis follows, and the room reopens", async () => {
  const server = await startServer();
  const room = await server.createRoom();
  const line = await openLine(server);
  const page = await join(line.to(room.links.edit), "Ana");
  await openTab(page, "Record");
  await say(page, "We decided to move billing to Postgres in March.");
  await reached(page, "We decided", "read");
  await preview(page)
    .getByRole("heading", { name: /Postgres/ })
    .waitFor();
  line.cut();
  await connection(page, "Offline");

  await press(page, "Close the room");
  await press(page.getByRole("dialog"), "Close the room");
  await page.getByText("The synthesis will appear").waitFor();
  line.mend();
  await preview(page)
    .getByRole("heading", { name: /Synthesis/ })
    .waitFor();
  expect((await download(page)).bytes.toString()).toBe(await server.record(room));

  await press(page.getByRole("tabpanel", { name: "Record" }), "Reopen");
  await page.getByText("Draft", { exact: true }).waitFor();
});

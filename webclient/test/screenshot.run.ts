import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { inject, onTestFinished, test } from "vitest";
import { join, newTab, openTab } from "./harness";
import { details, press } from "./panels";

/** Starts `synapse demo`, and gives the link to its room. */
async function startDemo(): Promise<string> {
  const demo = spawn(inject("binary"), ["demo", "--pace", "1s", "--wait", "5m", "--answer-wait", "5m"], {
    env: { PATH: process.env.PATH },
  });
  onTestFinished(() => void demo.kill());
  for await (const line of createInterface(demo.stdout)) if (line.includes("#token=")) return line.trim();
  throw new Error("synapse demo did not start");
}

const HEIGHT = 880;
const [ROOM_WIDTH, ADR_WIDTH, GAP] = [1300, 680, 14];

/** Puts two screenshots side by side, at one height. */
async function writeSideBySide(path: string, ...pictures: Buffer[]): Promise<void> {
  const page = await newTab({ viewport: { width: 2 * ROOM_WIDTH, height: HEIGHT + 2 * GAP }, deviceScaleFactor: 1.25 });
  const images = pictures.map(
    (picture) =>
      `<img height="${HEIGHT}" style="border-radius: 10px" src="data:image/png;base64,${picture.toString("base64")}">`,
  );
  await page.setContent(
    `<body style="margin: 0; width: max-content; display: flex; gap: ${GAP}px; padding: ${GAP}px; background: #dcd9f3">${images.join("")}`,
  );
  await page.locator("body").screenshot({ path });
}

test("the README's screenshot: the demo's room once a visitor has signed off, and its ADR", async () => {
  const page = await join(await startDemo(), "Noor", {
    viewport: { width: ROOM_WIDTH, height: HEIGHT },
    deviceScaleFactor: 2.5,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await page.getByText("your sign-off is waiting").waitFor();
  await openTab(page, "Inbox");
  await press(page, "Mark as read");
  await press(page, "Agree");
  await page.getByText("This room is closed.").waitFor();
  await openTab(page, "Graph");
  await page.locator('[data-item][data-type="Decision"]').click();
  await press(details(page), "Copy address");
  await press(details(page), "Close details");
  await press(page, "Tidy up");
  await press(page, "Fit to screen");
  await page.mouse.click(700, 20);
  await page.getByText("Cards rearranged").waitFor({ state: "hidden" });
  const room = await page.screenshot();

  await page.setViewportSize({ width: ADR_WIDTH, height: 2 * HEIGHT });
  await page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  const afterSignOff = page.getByRole("heading", { name: "Support" });
  const [bottom, top] = [(await afterSignOff.boundingBox())!, (await page.getByRole("main").boundingBox())!];
  const adr = await page.screenshot({ clip: { ...top, height: bottom.y - top.y } });
  await writeSideBySide("../docs/screenshot.png", room, adr);
});

import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { chat, confirm, newTab, PHONE, type Server, startServer, violations } from "./harness";

async function rooms(server: Server): Promise<string[]> {
  const listed = (await (await server.call("GET", "rooms")).json()) as { rooms: { title: string }[] };
  return listed.rooms.map(({ title }) => title);
}

async function drop(page: Page, name: string, text: string): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
}

const TALK = `Ana Ruiz: I propose Redis.
Jitter: 20 ms a job
Ben to Ana Ruiz (Direct Message): a secret
Ben: I disagree.
Budget: small
ana_: Why?
Cy has left the meeting
Ana Ruiz: Then we keep Postgres.`;

test("a file or pasted text is shown and corrected before it becomes a room, and Cancel leaves none", async () => {
  const server = await startServer("--no-agent");
  const page = await newTab();
  await page.goto(`${server.url}/#key=${server.key}`);
  const dialog = page.getByRole("dialog");

  await drop(page, "notes.txt", "Nobody speaks here.");
  await dialog.getByRole("alert").getByText("line 1").waitFor();
  await confirm(page, "Cancel");

  // The server has made this room by the time that Cancel is pressed, and its answer is still on the way.
  await drop(page, "chat.txt", "03/04/2026, 10:00 - Ana: Shall we ship?\n03/04/2026, 10:01 - Ben: Yes, today.\n");
  await dialog.getByLabel("How are its dates written?").selectOption("mdy");
  await dialog.getByText("2 messages from 2 speakers, read as a WhatsApp chat.").waitFor();
  expect(await rooms(server)).toEqual([]);
  await page.route(
    /preview=false/,
    async (route) => {
      const response = await route.fetch({ postData: "Ana: Shall we ship?" });
      await confirm(page, "Cancel");
      await route.fulfill({ response });
    },
    { times: 1 },
  );
  const deleted = page.waitForResponse((response) => response.request().method() === "DELETE");
  await confirm(page, "Import");
  await deleted;
  expect(await rooms(server)).toEqual([]);

  await page.context().grantPermissions(["clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("Ana: Pasted on the page."));
  await page.keyboard.press("ControlOrMeta+V");
  await dialog.getByText("1 message from 1 speaker").waitFor();
  expect(await dialog.getByLabel("The conversation").inputValue()).toBe("Ana: Pasted on the page.");
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Paste text" }).click();
  await page.keyboard.insertText(TALK);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await dialog.getByText("Is this a person?").waitFor();
  await dialog.getByText("Left out: 1 private message").waitFor();
  await dialog.getByLabel("Jitter").selectOption("Not a speaker");
  await dialog.getByLabel("ana_").selectOption("Same as Ana Ruiz");
  await dialog.getByText("4 messages from 2 speakers").waitFor();
  await dialog.getByRole("list", { name: "First messages" }).getByText("I propose Redis. Jitter: 20 ms").waitFor();
  expect(await violations(page)).toEqual([]);

  // Safari reports the Enter that ends a composition only by its key code.
  const title = dialog.getByLabel("Title");
  await title.fill("Which queue?");
  const submits = await title.evaluate((input) =>
    input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", keyCode: 229, bubbles: true, cancelable: true })),
  );
  expect(submits).toBe(false);
  await title.press("Enter");
  await page.getByLabel("Your name").fill("Caro");
  await page.getByRole("button", { name: "Join" }).click();
  await expect
    .poll(() => chat(page))
    .toEqual(["I propose Redis.\nJitter: 20 ms a job", "I disagree.\nBudget: small", "Why?", "Then we keep Postgres."]);
  expect(await rooms(server)).toEqual(["Which queue?"]);
});

test("on a phone in Spanish, the preview asks for the key and fits the screen", async () => {
  const server = await startServer("--no-agent");
  const page = await newTab({ ...PHONE, viewport: { width: 320, height: 568 }, locale: "es-ES", colorScheme: "dark" });
  await page.goto(server.url);
  await page.locator("input[type=file]").setInputFiles({ name: "cola.txt", mimeType: "", buffer: Buffer.from(TALK) });
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Clave del servidor").fill(server.key);
  await confirm(page, "Vista previa");
  await dialog.getByText("Queda fuera: 1 mensaje privado").waitFor();
  await dialog.getByText("No se han tomado por participantes").click();
  await dialog.getByLabel("Budget").selectOption("Persona");
  await dialog.getByText("6 mensajes de 5 participantes").waitFor();
  expect(await dialog.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
  expect(await violations(page)).toEqual([]);
  await confirm(page, "Importar");
  await page.getByLabel("Tu nombre").waitFor();
  expect(await rooms(server)).toEqual(["cola"]);
});

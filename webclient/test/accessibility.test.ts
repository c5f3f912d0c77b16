import { expect, test } from "vitest";
import { enter, message, newTab, PHONE, reached, say, startServer, violations } from "./harness";

const WORDS = {
  en: { invite: "Invite", people: "People:", menu: "Room menu", name: "Your name" },
  es: { invite: "Invitar", people: "Personas:", menu: "Menú de la sala", name: "Tu nombre" },
};

test.for([
  { screen: "a wide light screen in English", language: "en", options: { colorScheme: "light" } },
  { screen: "a dark phone in Spanish", language: "es", options: { ...PHONE, colorScheme: "dark", locale: "es-ES" } },
] as const)("axe finds nothing wrong on $screen", async ({ language, options }) => {
  const words = WORDS[language];
  const server = await startServer();
  const room = await server.importRoom(
    "talk.txt",
    "Ana: Should we use Postgres?\nBen: We should use Postgres. See https://example.org",
  );
  const page = await newTab(options);
  const check = async (): Promise<void> => {
    expect(await violations(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
  };

  await page.goto(room.links.owner);
  await page.getByLabel(words.name).waitFor();
  await check();
  await enter(page, room.links.owner, "Caro");
  expect(await page.locator("html").getAttribute("lang")).toBe(language);
  await page.getByRole("tabpanel").getByText("Postgres").first().waitFor();
  await message(page, "Should we").click();
  await check();
  for (const [name, role] of [
    [words.invite, "dialog"],
    [words.people, "dialog"],
    [words.menu, "menuitem"],
  ] as const) {
    await page.getByRole("button", { name }).click();
    await page.getByRole(role).first().waitFor();
    await check();
    await page.keyboard.press("Escape");
  }
  await page.goto(server.url);
  await page.getByRole("listitem").waitFor();
  await check();
});

test("a phone starts with the outline above the chat; theme and language can be chosen, and last", async () => {
  const server = await startServer();
  const page = await enter(await newTab(PHONE), (await server.createRoom()).links.edit, "Ana");
  await say(page, "Should we use Postgres?");
  await reached(page, "Postgres", "read");
  await page.getByRole("treeitem", { name: "Postgres" }).first().waitFor();
  for (const name of ["Dark", "Español"]) {
    await page.getByRole("button", { name: "Room menu" }).click();
    await page.getByRole("menuitem", { name }).click();
  }
  await page.reload();
  await page.getByRole("textbox", { name: "Mensaje" }).waitFor();
  expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe("dark");
});

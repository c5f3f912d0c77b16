import { renameSync, rmSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import {
  chat,
  composer,
  confirm,
  connection,
  enter,
  fromMenu,
  join,
  newTab,
  openLine,
  reached,
  say,
  type Server,
  startServer,
  violations,
} from "./harness";

async function tabWithKey(server: Server): Promise<Page> {
  const page = await newTab();
  await page.goto(`${server.url}/#key=${server.key}`);
  await page.getByRole("heading", { name: "Other rooms on this server" }).waitFor();
  return page;
}

const alert = (page: Page, text: string) => page.getByRole("alert").filter({ hasText: text });
const keyBadge = (page: Page) => page.getByRole("banner").getByText("Server key", { exact: true });

test("the server key is used in a room only when asked, shows while it is, and ends with the room", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const ben = await enter(await tabWithKey(server), room.links.view, "Ben");
  await fromMenu(ben, "Use the server key");
  await say(ben, "As the operator");
  await reached(ben, "As the operator", "saved");
  await fromMenu(ben, "Stop using the server key");
  await ben.getByText("You can read this room, but not write in it").waitFor();

  await server.call("POST", `rooms/${room.id}/links`, '{"role":"view"}', room.tokens.owner);
  await alert(ben, "This link no longer works").waitFor();
  await ben.reload();
  await alert(ben, "This link no longer works").waitFor();
  expect(await composer(ben).count()).toBe(0);
  await ben.getByRole("button", { name: "Use the server key" }).click();
  await keyBadge(ben).waitFor();
  await connection(ben, "Online");
  await ben.getByRole("button", { name: "Invite" }).click();
  await ben.getByRole("button", { name: "Renew all links" }).waitFor();
  await expect.poll(() => ben.getByRole("dialog").getByRole("textbox").count()).toBe(0);
  expect(await violations(ben)).toEqual([]);

  await ben.goto(room.links.owner);
  await expect.poll(() => ben.getByRole("textbox", { name: "Edit link" }).inputValue()).toBe(room.links.edit);
  expect(await keyBadge(ben).count()).toBe(0);

  const other = await server.createRoom("Lunch");
  await ben.goto(`${server.url}/r/${other.id}`);
  await ben.getByRole("heading", { name: "You need a link to this room" }).waitFor();
  await ben.getByRole("button", { name: "Use the server key" }).click();
  await ben.getByRole("button", { name: "Join" }).click();
  await say(ben, "Soup?");
  await reached(ben, "Soup?", "saved");
  await server.call("DELETE", `rooms/${other.id}`);
  await alert(ben, "This room was deleted").waitFor();
  await connection(ben, "Offline");
  expect(await composer(ben).count()).toBe(0);
});

test("a cut-off key link changes nothing, a forgotten key takes its rooms along, and a key can be entered again", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom("Lunch");
  const page = await tabWithKey(server);
  await page.goto(`${server.url}/#key=${server.key.slice(0, 20)}`);
  await page.getByText("this browser has kept the one that it had").waitFor();
  await page.getByRole("link", { name: "Lunch" }).click();
  await page.getByLabel("Your name").fill("Ana");
  await page.getByRole("button", { name: "Join" }).click();
  await say(page, "Soup?");
  await reached(page, "Soup?", "saved");
  await fromMenu(page, "Rename the room");
  await page.getByLabel("Title").fill("Dinner");
  await confirm(page, "Save");
  await page.getByRole("heading", { name: "Dinner" }).waitFor();
  await expect.poll(() => server.record(room)).toContain("# Dinner");

  await page.getByRole("link", { name: "Synapse home" }).click();
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("menuitem", { name: "Forget the server key" }).click();
  await confirm(page, "Forget");
  await page.goBack();
  await page.getByRole("heading", { name: "You need a link to this room" }).waitFor();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toMatch(new RegExp(`${server.key}|${room.id}`));

  await page.goto(`${server.url}/no/such/page`);
  await page.getByRole("heading", { name: "There is no page here" }).waitFor();
  await page.getByRole("link", { name: "Go to your rooms" }).click();
  await page.getByRole("button", { name: "Enter the server key" }).click();
  await page.getByRole("dialog").getByLabel("Server key").fill(server.key);
  await confirm(page, "Use the key");
  await page.getByRole("link", { name: "Dinner" }).waitFor();
});

test("an owner whose renewal gets no answer stays the owner, and an editor who returns as a viewer is told what is unsent", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const [anasLine, bensLine] = [await openLine(server), await openLine(server)];
  const ana = await join(anasLine.to(room.links.owner), "Ana");
  const ben = await join(bensLine.to(room.links.edit), "Ben", { permissions: ["clipboard-read", "clipboard-write"] });
  bensLine.cut();
  await say(ben, "Written while away");

  await ana.getByRole("button", { name: "Invite" }).click();
  const viewLink = ana.getByRole("textbox", { name: "View link" });
  await expect.poll(() => viewLink.inputValue()).toContain(room.tokens.view);
  await ana.getByRole("button", { name: "Renew the owner link" }).click();
  anasLine.freeze("replies");
  await confirm(ana, "Renew");
  await expect
    .poll(() => server.call("GET", `rooms/${room.id}`, undefined, room.tokens.owner).catch(String))
    .toContain("401");
  anasLine.cut();
  await alert(ana, "can’t be reached").waitFor();
  anasLine.mend();
  await ana.reload();
  await connection(ana, "Online");
  await ana.getByRole("button", { name: "Invite" }).click();
  await expect.poll(() => viewLink.inputValue()).toContain("#token=");

  bensLine.mend();
  await ben.goto(bensLine.to(server.url) + `/r/${room.id}` + new URL(await viewLink.inputValue()).hash);
  await alert(ben, "Open an edit link to send it").getByRole("button", { name: "Copy the text" }).click();
  await expect.poll(() => ben.evaluate(() => navigator.clipboard.readText())).toBe("Written while away");
});

test("a server on the wrong data folder is named as the cause, and the room comes back with the right one", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const page = await join(room.links.edit, "Ana");
  await server.stop();
  renameSync(server.data, `${server.data}.right`);
  await server.start();
  await alert(page, "This server does not have this room").waitFor();
  await server.stop();
  rmSync(server.data, { recursive: true });
  renameSync(`${server.data}.right`, server.data);
  await server.start();
  await say(page, "Back again");
  await reached(page, "Back again", "saved");
  expect(await chat(page)).toEqual(["Back again"]);
});

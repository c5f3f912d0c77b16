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
  startServer,
  storedKeys,
} from "./harness";

test("home asks for the server key, says when it is wrong, and lists rooms until they are left", async () => {
  const server = await startServer("--no-agent");
  await server.createRoom("Made elsewhere");
  const page = await newTab();
  await page.goto(server.url);
  await page.getByLabel("What are you deciding?").fill("Lunch");
  await page.getByLabel("Server key").fill("not the key");
  await page.getByRole("button", { name: "Create room" }).click();
  await page.getByRole("alert").getByText("does not accept that key").waitFor();
  await page.getByLabel("Server key").fill(`${server.url}/#key=${server.key}`);
  await page.getByRole("button", { name: "Create room" }).click();
  await page.getByLabel("Your name").fill("Ana");
  await page.getByRole("button", { name: "Join" }).click();
  await say(page, "Soup?");
  await reached(page, "Soup?", "saved");

  await page.getByRole("link", { name: "Synapse home" }).click();
  await page.getByRole("link", { name: "Made elsewhere" }).click();
  expect(await page.getByLabel("Your name").inputValue()).toBe("Ana");
  await page.goBack();
  await page.getByRole("link", { name: /Lunch.*Owner/ }).click();
  await reached(page, "Soup?", "saved");
  const id = page.url().split("/").at(-1)!;
  const otherTab = await page.context().newPage();
  await otherTab.goto(page.url());
  await reached(otherTab, "Soup?", "saved");
  await page.bringToFront();
  await fromMenu(page, "Leave room");
  await confirm(page, "Cancel");
  await fromMenu(page, "Leave room");
  await confirm(page, "Leave room");
  await page.getByRole("link", { name: "Lunch", exact: true }).waitFor();
  await otherTab.getByRole("heading", { name: "Your rooms" }).waitFor();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(id);
  await expect.poll(() => storedKeys(page)).not.toContain(id);

  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("menuitem", { name: "Forget the server key" }).click();
  await page.getByLabel("Server key").waitFor();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(server.key);
});

test("a link's token leaves the address and is in no request's URL; a viewer reads but cannot write", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const ana = await newTab();
  const urls: string[] = [];
  ana.on("request", (request) => urls.push(request.url()));
  ana.on("websocket", (socket) => urls.push(socket.url()));
  await enter(ana, room.links.owner, "Ana");
  await say(ana, "Hello");
  expect(ana.url()).toBe(`${server.url}/r/${room.id}`);
  expect(urls.join()).toContain("/sync");
  expect(urls.join()).not.toContain(room.tokens.owner);
  expect(await ana.getByLabel("Message").count()).toBe(1);

  const viewer = await join(room.links.view, "Vic");
  await expect.poll(() => chat(viewer)).toEqual(["Hello"]);
  expect(await composer(viewer).count()).toBe(0);
  await viewer.goto(room.links.edit);
  await say(viewer, "Now I can write");
  await reached(viewer, "Now I can write", "saved");

  await ana.goto(room.links.view);
  await fromMenu(ana, "Change name");
  await ana.getByLabel("Your name").fill("Ana María");
  await confirm(ana, "Save");
  await viewer.getByRole("log").getByText("Ana María").waitFor();
});

test("renewing a link and deleting the room are explained to those who are in it, and to those who come later", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const line = await openLine(server);
  const owner = await join(room.links.owner, "Ana");
  const ben = await join(line.to(room.links.edit), "Ben");
  line.cut();
  await say(ben, "Written while away");

  await owner.getByRole("button", { name: "Invite" }).click();
  const field = owner.getByRole("textbox", { name: "Edit link" });
  await expect.poll(() => field.inputValue()).toBe(room.links.edit);
  await owner.getByRole("button", { name: "Renew the edit link" }).click();
  await confirm(owner, "Renew");
  await expect.poll(() => field.inputValue()).not.toBe(room.links.edit);
  const renewed = await field.inputValue();
  await owner.getByRole("button", { name: "Renew the owner link" }).click();
  await confirm(owner, "Renew");
  await expect.poll(() => field.inputValue()).not.toBe(renewed);
  const latest = await field.inputValue();
  await owner.keyboard.press("Escape");

  line.mend();
  await ben.getByRole("alert").getByText("This link no longer works").waitFor();
  const stranger = await newTab();
  await stranger.goto(room.links.edit);
  await stranger.getByRole("heading", { name: "This link no longer works" }).waitFor();
  await ben.goto(line.to(latest));
  await reached(owner, "Written while away", "saved");
  await connection(ben, "Online");

  await fromMenu(owner, "Delete room");
  await confirm(owner, "Delete room");
  await owner.getByText("Rooms that you create").waitFor();
  await ben.getByRole("alert").getByText("This room was deleted").waitFor();
  await stranger.goto(latest);
  await stranger.getByRole("heading", { name: "This room was deleted" }).waitFor();
});

test("a slow handshake is explained, and the room opens when it ends", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const page = await newTab();
  let answering = false;
  await page.routeWebSocket("**/sync", (socket) => void (answering && socket.connectToServer()));
  await page.goto(room.links.edit);
  await page.getByLabel("Your name").fill("Ana");
  await page.getByRole("button", { name: "Join" }).click();
  await page.getByRole("heading", { name: "Still waiting for the server" }).waitFor();
  answering = true;
  await say(page, "At last");
  await reached(page, "At last", "saved");
});

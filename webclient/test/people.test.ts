import { cpSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import {
  chat,
  composer,
  confirm,
  connection,
  enter,
  fromMenu,
  fromMessageMenu,
  newTab,
  PHONE,
  join,
  LAN_HOST,
  message,
  openLine,
  reached,
  say,
  startServer,
  stored,
  storedKeys,
  violations,
} from "./harness";

test("on plain HTTP, an author signs, and edits and withdraws while offline", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const line = await openLine(server);
  const ana = await join(line.to(room.links.edit).replace("127.0.0.1", LAN_HOST), "Ana");
  const ben = await join(room.links.edit, "Ben");
  await say(ana, "Use MySQL");
  await say(ana, "Ship on Friday");
  await reached(ana, "Friday", "saved");
  await message(ben, "MySQL").getByRole("img", { name: "Verified" }).waitFor();

  line.cut();
  await fromMessageMenu(ana, "MySQL", "Edit");
  await ana.getByRole("textbox", { name: "New text" }).fill("Use Postgres");
  expect(await violations(ana)).toEqual([]);
  await confirm(ana, "Save");
  await fromMessageMenu(ana, "Friday", "Withdraw");
  line.mend();
  await expect.poll(() => chat(ben)).toEqual(["Use Postgres (edited)", "Ship on Friday (withdrawn)"]);
  await fromMessageMenu(ana, "Friday", "Restore");
  await expect.poll(() => chat(ben)).not.toContain("Ship on Friday (withdrawn)");
});

test("a redaction reaches open and returning browsers, loses nothing else, and outlives a restore", async () => {
  const SECRET = "The password is hunter2swordfish";
  const server = await startServer();
  const room = await server.createRoom();
  const line = await openLine(server);
  const ana = await join(room.links.edit, "Ana");
  const ben = await join(line.to(room.links.edit), "Ben");
  await say(ana, "Which database should we use?");
  await say(ana, SECRET);
  await reached(ben, SECRET, "read");
  await expect.poll(() => stored(ben)).toContain("swordfish");
  line.cut();
  await server.stop();
  cpSync(server.data, `${server.data}.old`, { recursive: true });
  await server.start();
  await say(ben, "Written offline");
  await composer(ben).fill(`You wrote: ${SECRET}`);

  await connection(ana, "Online");
  await fromMessageMenu(ana, SECRET, "Redact");
  await ana.getByText("you should still change that secret").waitFor();
  expect(await violations(ana)).toEqual([]);
  await confirm(ana, "Redact");
  await message(ana, "This message was redacted.").waitFor();
  await say(ana, "Said afterwards");
  await reached(ana, "Said afterwards", "saved");
  line.mend();
  await reached(ben, "Written offline", "saved");
  const all = ["Which database should we use?", "This message was redacted.", "Written offline", "Said afterwards"];
  for (const page of [ana, ben]) {
    await expect.poll(() => chat(page)).toEqual(all);
    await expect.poll(() => stored(page)).toContain("Said afterwards");
    expect(await stored(page)).not.toContain("swordfish");
  }
  expect(await composer(ben).inputValue()).toBe("You wrote: ");

  // The restored server has the words again and lacks the later messages. The browsers put both right.
  await server.stop();
  rmSync(server.data, { recursive: true });
  cpSync(`${server.data}.old`, server.data, { recursive: true });
  await server.start();
  await expect.poll(() => server.texts(room)).toEqual([all[0], "", all[2], all[3]]);
  await ben.reload();
  for (const page of [ana, ben]) {
    await expect.poll(() => chat(page)).toEqual(all);
    await expect.poll(() => stored(page)).not.toContain("swordfish");
  }
});

test("the owner redacts a speaker's message in a long room, which is open in two tabs", async () => {
  const server = await startServer("--no-agent");
  const turns = Array.from({ length: 1000 }, (_, n) => `${n % 2 ? "Noor" : "Omar"}: Point ${n}`);
  const room = await server.importRoom("long.txt", [...turns, "Omar: The key is hunter2swordfish"].join("\n"));
  const first = await join(room.links.owner, "Ana");
  await expect.poll(() => storedKeys(first)).toContain("head-start");
  const second = await first.context().newPage();
  await second.goto(first.url());
  await composer(second).fill("Half a thought");
  await fromMessageMenu(first, "swordfish", "Redact");
  await confirm(first, "Redact");
  for (const tab of [first, second]) await message(tab, "This message was redacted.").waitFor();
  await second.keyboard.press("Enter");
  await reached(first, "Half a thought", "saved");
  expect(await stored(first)).not.toContain("swordfish");
  await second.reload();
  await message(second, "This message was redacted.").waitFor();
});

test("a personal link makes two devices one person, who claims a speaker and gets back in from nothing", async () => {
  const server = await startServer("--no-agent");
  const room = await server.importRoom(
    "meeting.txt",
    "Carla M: We should use Postgres.\nOmar: I agree.\nCarla M: Good.\n",
  );
  const [second, later] = [await server.createRoom("On the phone"), await server.createRoom("Added later")];
  const laptop = await join(room.links.edit, "Carla");
  await laptop.goto(`${server.url}/r/${room.id}#key=${server.key}`);
  await say(laptop, "From the laptop");
  const phone = await join(second.links.edit, "Carla", PHONE);
  await enter(phone, room.links.edit, "Carla");
  await say(phone, "From the phone");
  await reached(phone, "From the phone", "saved");
  await laptop.getByRole("log").getByText("Carla (2)").waitFor();

  await fromMenu(laptop, "Continue on another device");
  await confirm(laptop, "Show my link");
  await laptop.getByRole("img", { name: /QR code/ }).waitFor();
  const link = await laptop.getByRole("textbox", { name: "Personal link" }).inputValue();
  expect(await violations(laptop)).toEqual([]);
  await laptop.keyboard.press("Escape");

  await phone.goto(link);
  await phone.getByRole("heading", { name: "Continue as Carla?" }).waitFor();
  expect(phone.url()).not.toContain("#");
  expect(await violations(phone)).toEqual([]);
  await phone.getByRole("radio", { name: /^Yes/ }).check();
  await confirm(phone, "Continue");
  await phone.getByRole("link", { name: /meeting/i }).click();
  await laptop.getByRole("log").getByText("Carla (2)").waitFor({ state: "detached" });
  await message(phone, "From the laptop").tap();
  await message(phone, "From the laptop").getByRole("button", { name: "More actions" }).tap();
  await phone.getByRole("menuitem", { name: "Withdraw" }).tap();
  await message(laptop, "From the laptop (withdrawn)").waitFor();

  await fromMenu(laptop, "Join or claim members");
  await laptop.getByRole("combobox", { name: "Show this member" }).selectOption({ label: "Carla M (unverified)" });
  await confirm(laptop, "Join them");
  await expect.poll(() => server.record(room)).toContain("Carla M (unverified) is shown as Carla");
  expect(await violations(laptop)).toEqual([]);
  await laptop.getByRole("listitem").filter({ hasText: "Carla M" }).getByRole("button", { name: "Undo" }).click();
  await expect.poll(() => server.record(room)).not.toContain("Carla M (unverified) is shown as");

  const listed = laptop.waitForResponse((answer) => answer.request().method() === "PUT" && answer.ok());
  await enter(laptop, later.links.view, "Carla");
  await listed;
  const cleared = await newTab();
  await cleared.goto(link);
  await cleared.getByText("brings 3 rooms").waitFor();
  await confirm(cleared, "Continue");
  await cleared.getByRole("link", { name: /On the phone/ }).click();
  await say(cleared, "Back in");
  await expect.poll(async () => (await server.exported(second)).messages).toMatchObject([{ authorName: "Carla" }]);
  expect(await stored(cleared)).not.toContain(server.key);
});

import { expect, test } from "vitest";
import { itemsOf } from "./itemsOf";
import { exportText, idOf, openView, statement } from "./testRoom";
import { type Entry, LIMITS } from "./types";

const question = statement({ author: "ana", clock: 10, text: "¿Dónde? 🗄️" }, { id: "q", type: "Question" });
const option = statement({ author: "ana", clock: 20, text: "Here" }, { id: "a", type: "Claim" }, ["ANSWERS", "q"]);
const doubt = statement({ author: "ben", clock: 30, text: "Too small" }, { id: "b", type: "Claim" }, [
  "CONTRADICTS",
  "a",
]);
const again = statement({ author: "carla", clock: 40, text: "Here" }, { id: "a", type: "Claim" });
const decision = statement({ author: "ana", clock: 50, text: "Stay" }, { id: "d", type: "Decision" }, [
  "RESOLVES",
  "q",
]);
const debate = [...question, ...option, ...doubt, ...again, ...decision];

const review = (fields: object): Entry => ({ section: "reviews", text: JSON.stringify({ author: "ana", ...fields }) });

test("entries become messages, a graph, an outline and notices", async () => {
  const view = await openView();
  await view.add([{ section: "members", key: "ana", text: '{"name":"Ana"}' }, ...debate]);
  const snapshot = view.getSnapshot();

  expect(snapshot).toMatchObject({ ready: true, version: 5, unread: 0 });
  expect(snapshot.messages[0]).toMatchObject({ id: idOf(question[0]), turn: 1, text: "¿Dónde? 🗄️", state: "read" });
  expect(snapshot.nodes.get(snapshot.members.get("ana")?.person ?? "")).toMatchObject({ type: "Person", name: "Ana" });
  expect(snapshot.outline).toMatchObject([
    { id: "q", children: [{ id: "a", role: "option", children: [{ id: "b", role: "against" }] }, { id: "d" }] },
  ]);
  expect(snapshot.notices).toMatchObject([{ member: "ana", yours: { quote: "Here" }, theirs: { quote: "Too small" } }]);
  expect(itemsOf(snapshot, idOf(again[0]))).toEqual(["a"]);
});

test("one entry at a time, in any order, gives the snapshot of all at once", async () => {
  const entries = [
    ...debate,
    ...statement({ author: "ben", clock: 25, text: "Aside" }, { id: "c", type: "Concept" }),
    ...statement({ author: "ben", clock: 5, text: "Aside" }, { id: "c", type: "Concept" }),
    review({ clock: 60, action: "reject", item: "b" }),
    review({ clock: 70, action: "close", seen: { ana: 60, carla: 40 } }),
  ];
  const whole = await openView();
  await whole.add(entries);

  for (const seed of ["a", "b", "c", "d", "e", "f"]) {
    const rank = (entry: Entry): string => idOf({ ...entry, text: seed + entry.text });
    const view = await openView();
    for (const entry of entries.toSorted((a, b) => rank(a).localeCompare(rank(b)))) await view.add([entry]);
    expect(view.getSnapshot()).toEqual(whole.getSnapshot());
  }
});

test("what an entry does not touch keeps its identity", async () => {
  const view = await openView();
  await view.add([...question, ...option, ...doubt]);
  const before = view.getSnapshot();
  let calls = 0;
  view.subscribe(() => calls++);

  await view.add(option);
  expect(view.getSnapshot()).toBe(before);

  await view.add([decision[0]]);
  const after = view.getSnapshot();
  expect(calls).toBe(1);
  expect(after.messages[2]).toBe(before.messages[2]);
  for (const part of ["room", "members", "nodes", "edges", "outline", "notices"] as const) {
    expect(after[part]).toBe(before[part]);
  }

  await view.add([decision[1]]);
  expect(view.getSnapshot().nodes.get("a")).toBe(before.nodes.get("a"));
});

test("messages composed before the first is added keep their order, after all that was seen", async () => {
  const view = await openView();
  await view.add(statement({ author: "ben", clock: 2 ** 50, text: "From the future" }, { id: "f", type: "Claim" }));
  const texts = ["one", "two", "three", "four"];
  const composed = await Promise.all(texts.map((text) => view.composeMessage("ana", text)));
  expect(view.getSnapshot().messages).toHaveLength(1);

  await view.add(composed.toReversed());
  expect(view.getSnapshot().messages.slice(1)).toMatchObject(composed.map(({ id }, i) => ({ id, text: texts[i] })));
});

test("a composed review is complete, and shows in the record", async () => {
  const view = await openView();
  await view.add(debate);
  await view.add([await view.composeReview("ben", { action: "accept", item: "d" })]);
  await view.add([await view.composeReview("ben", { action: "add", node: { type: "Question", name: "When?" } })]);

  const { nodes, reviews } = view.getSnapshot();
  expect(nodes.get("d")).toMatchObject({ status: "accepted", acceptances: [{ author: "ben", name: "Stay" }] });
  expect(nodes.get(reviews[1]?.item ?? "")?.name).toBe("When?");
  expect(await exportText(view, "md")).toContain("**Accepted** by ben.");
});

test("a refusal gives its reason and leaves the view working", async () => {
  const view = await openView();
  await view.add(debate);
  await expect(view.composeReview("ana", { action: "accept", item: "a" })).rejects.toThrow("only to a decision");
  await expect(view.composeMessage("ana", "x".repeat(LIMITS.message + 1))).rejects.toThrow("too long");
  await view.add([await view.composeMessage("ana", "x".repeat(LIMITS.message))]);
  expect(view.getSnapshot()).toMatchObject({ unread: 1 });
});

test("deep nesting and long chains do not overflow WebAssembly's stack", async () => {
  const view = await openView();
  const chain = Array.from({ length: 3000 }, (_, i) =>
    statement({ author: "ana", clock: i, text: `Step ${i}` }, { id: `n${i}`, type: i ? "Claim" : "Decision" }, [
      i % 1000 < 500 ? "SUPPORTS" : "CONTRADICTS",
      `n${i - 1}`,
    ]),
  );
  const nested = `{"author":"ana","text":"deep","x":${"[".repeat(400_000)}${"]".repeat(400_000)}}`;
  await view.add([{ section: "messages", text: nested }, ...chain.flat()]);
  expect(await exportText(view, "md")).toContain("Step 1 ");
});

test("a worker that cannot run is reported, not waited for", async () => {
  const broken = Promise.resolve().then(() => Promise.reject(new Error("no worker")));
  broken.catch(() => {});
  const view = await openView(broken);
  await expect(view.composeMessage("ana", "hello")).rejects.toThrow("no worker");
  expect(view.getSnapshot().error).toBe("no worker");
});

import { expect, test } from "vitest";
import { fitted, mergeLists, NO_ROOMS } from "./roomList";

test("the later entry wins, so a restored list neither revives a room that was left nor loses a new one", () => {
  const restored = { ...NO_ROOMS, rooms: { left: { at: 1, token: "a" }, renewed: { at: 5, token: "new" } } };
  const own = {
    ...NO_ROOMS,
    rooms: { left: { at: 2 }, renewed: { at: 1, token: "old" }, added: { at: 3, token: "b" } },
  };
  const rooms = { ...own.rooms, renewed: restored.rooms.renewed };
  expect(mergeLists(restored, own).rooms).toEqual(rooms);
  expect(mergeLists(own, restored).rooms).toEqual(rooms);
});

test("a list that is too long keeps its newest rooms", () => {
  const many = Array.from(
    { length: 500 },
    (_, at) => [`room${at}`, { at, token: "t".repeat(60), title: "é".repeat(60) }] as const,
  );
  const list = fitted({ ...NO_ROOMS, rooms: { left: { at: 1000 }, ...Object.fromEntries(many) } });
  expect(Buffer.byteLength(JSON.stringify(list))).toBeLessThanOrEqual(40_000);
  expect(Object.keys(list.rooms)).toContain("room499");
  expect(Object.keys(list.rooms)).not.toContain("room0");
  expect(Object.keys(list.rooms)).not.toContain("left");
});

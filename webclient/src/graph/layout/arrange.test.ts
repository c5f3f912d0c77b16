import { describe, expect, test } from "vitest";
import type { EdgeType, NodeType } from "../../core/types";
import { arrange, Layout } from "./arrange";
import { drop, type Places } from "./board";
import type { Card, Link } from "./clusters";
import { COLUMN, bounds, centre, distance, overlap } from "./geometry";

const card = (id: string, type: NodeType = "Claim", height = 70, message = id): Card => ({
  id,
  type,
  width: 216,
  height,
  message,
});
const link = (from: string, type: EdgeType, to: string): Link => ({ from, type, to });
const none: Places = new Map();

/** A meeting that moves from topic to topic, with asides, recurring concepts and the odd look back. */
function meeting(size: number, seed: number) {
  const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below;
  const cards: Card[] = [];
  const links: Link[] = [];
  let topic = 0;
  for (let n = 0; n < size; n++) {
    const roll = random(20);
    const type: NodeType = n === 0 || roll < 2 ? "Question" : roll < 4 ? "Concept" : roll < 5 ? "Person" : "Claim";
    cards.push(card(`n${n}`, type, type === "Person" ? 40 : 52 + 18 * random(6)));
    if (type === "Question") topic = n;
    else if (roll > 7) links.push(link(`n${n}`, "SUPPORTS", `n${topic + random(n - topic)}`));
    if (n > 0 && roll === 19) links.push(link(`n${n}`, "ELABORATES", `n${random(n)}`));
  }
  return { cards, links };
}

function overlaps(places: Places, cards: Card[]) {
  const boxes = cards.map(({ id }) => places.get(id)!);
  return boxes.filter((a, i) => boxes.slice(i + 1).some((b) => overlap(a, b)));
}

const apart = (places: Places, a: string, b: string) => distance(centre(places.get(a)!), centre(places.get(b)!));
const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1]!;
const spot = (places: Places, id: string) => [places.get(id)!.x, places.get(id)!.y];

describe.each([1, 2, 3, 4, 5])("a meeting (seed %i)", (seed) => {
  const { cards, links } = meeting(200, seed);
  const lengths = (places: Places) => links.map(({ from, to }) => apart(places, from, to));

  test("laid out at once has no overlap, short edges and the shape of a screen", () => {
    const places = arrange(cards, links, none);
    expect(overlaps(places, cards)).toEqual([]);
    expect(median(lengths(places))).toBeLessThan(1.3 * COLUMN);
    const { width, height } = bounds(places.values())!;
    expect(width / height).toBeGreaterThan(0.6);
    expect(width / height).toBeLessThan(2);
    expect(arrange(cards, links, none)).toEqual(places);
  });

  test("grown card by card never moves an old card", () => {
    let places = none;
    for (let count = 1; count <= cards.length; count++) {
      const next = arrange(cards.slice(0, count), links, places);
      expect([...places.keys()].map((id) => spot(next, id))).toEqual([...places.keys()].map((id) => spot(places, id)));
      places = next;
    }
    expect(overlaps(places, cards)).toEqual([]);
    expect(median(lengths(places))).toBeLessThan(1.3 * COLUMN);
  });

  test("kept from one update to the next gives the places that laying it out again would", () => {
    const argument = cards.filter(({ type }) => type !== "Person" && type !== "Concept");
    const layout = new Layout(none);
    let places = none;
    for (let count = 1; count <= argument.length; count++) {
      layout.update(argument.slice(0, count), links);
      places = arrange(argument.slice(0, count), links, places);
    }
    expect(layout.places()).toEqual(places);
  });

  test("kept while cards go, return and grow has no overlap, and moves none of the others", () => {
    const layout = new Layout(none);
    let shown: Card[] = [];
    for (let step = 1; step <= 40; step++) {
      const [before, places] = [shown, layout.places()];
      shown = cards
        .slice(0, step * 5)
        .filter((_, n) => (n + step) % 7 > 0)
        .map((one, n) => ((n + step) % 11 ? one : { ...one, height: one.height + 54 }));
      layout.update(shown, links);
      expect(overlaps(layout.places(), shown)).toEqual([]);
      for (const { id } of shown.filter((one) => before.includes(one))) expect(layout.placeOf(id)).toBe(places.get(id));
    }
  });

  test("keeps cards apart however they are dragged", () => {
    const half = cards.slice(0, 100);
    let places = arrange(half, links, none);
    const ids = half.map(({ id }) => id);
    ids.slice(0, 40).forEach((id, n) => (places = drop(places, ids, id, { x: n * 37.3 * seed, y: n * 61.7 - 200 })));
    expect(overlaps(arrange(cards, links, places), cards)).toEqual([]);
  });
});

test("a question, its options and their reasons stand in successive columns", () => {
  const cards = [card("q", "Question"), card("a"), card("b"), card("why", "Evidence")];
  const places = arrange(
    cards,
    [link("a", "ANSWERS", "q"), link("b", "ANSWERS", "q"), link("why", "SUPPORTS", "b")],
    none,
  );
  expect(cards.map(({ id }) => places.get(id)!.x / COLUMN)).toEqual([0, 1, 1, 2]);
  expect(places.get("a")!.y).toBeLessThan(places.get("b")!.y);
});

test("a late reply arrives beside the old card that it answers", () => {
  const { cards, links } = meeting(200, 7);
  const before = arrange(cards, links, none);
  const after = arrange([...cards, card("late")], [...links, link("late", "CONTRADICTS", "n0")], before);
  expect(apart(after, "late", "n0")).toBeLessThan(2.5 * COLUMN);
});

test("a model's card takes the place of the provisional one from the same message", () => {
  const others = [card("a"), card("b")];
  const before = arrange([card("draft", "Claim", 70, "m1"), ...others], [], none);
  const after = arrange([card("final", "Claim", 70, "m1"), ...others], [], before);
  expect(spot(after, "final")).toEqual(spot(before, "draft"));
});

test("a card that returns gets its place back, unless another has taken it", () => {
  const [a, b, heir] = [card("a", "Claim", 70, "m1"), card("b"), card("heir", "Claim", 70, "m1")];
  const first = arrange([a, b], [], none);
  expect(spot(arrange([a, b], [], arrange([b], [], first)), "a")).toEqual(spot(first, "a"));

  const crowded = arrange([a, b, heir], [], arrange([b, heir], [], first));
  expect(spot(crowded, "heir")).toEqual(spot(first, "a"));
  expect(overlaps(crowded, [a, b, heir])).toEqual([]);
});

test("a card that a longer name makes taller gives way to its neighbours", () => {
  const cards = [card("q", "Question"), card("a"), card("b")];
  const links = [link("a", "ANSWERS", "q"), link("b", "ANSWERS", "q")];
  const before = arrange(cards, links, none);
  const renamed = [cards[0]!, card("a", "Claim", 300), cards[2]!];
  const after = arrange(renamed, links, before);
  expect(overlaps(after, renamed)).toEqual([]);
  expect(spot(after, "b")).toEqual(spot(before, "b"));
});

test.each([
  ["a long chain", (n: number) => n - 1],
  ["one hub", () => 0],
  ["a ring with self-loops", (n: number) => (n % 2 ? n : (n + 2) % 1000)],
])("%s gets a place for every card", (_, target) => {
  const cards = Array.from({ length: 1000 }, (_, n) => card(`n${n}`));
  const places = arrange(
    cards,
    cards.map((_, n) => link(`n${n}`, "SUPPORTS", `n${target(n)}`)),
    none,
  );
  expect(places.size).toBe(1000);
  expect(overlaps(places, cards)).toEqual([]);
});

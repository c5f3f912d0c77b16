import type { Locator, Page } from "playwright-core";
import type { NewRoom } from "../src/api";
import { type Server, startServer } from "./harness";
import { DEBATE, openScribe, type Point, type Scribe } from "./scribe";

export interface Argued {
  server: Server;
  room: NewRoom;
  scribe: Scribe;
}

/** A server with no agent, and a room in which these points have been made and read. */
export async function arguedRoom(
  points: Point[] = DEBATE,
  ...room: [title?: string, language?: string]
): Promise<Argued> {
  const server = await startServer("--no-agent");
  const created = await server.createRoom(...room);
  const scribe = await openScribe(server, created);
  scribe.argue(points);
  return { server, room: created, scribe };
}

export function graph(page: Page): Locator {
  return page.getByRole("application");
}

export function card(page: Page, id: string): Locator {
  return graph(page).locator(`[role=button][data-item="${id}"]`);
}

/** The place of each card that is drawn, in graph coordinates, by node id. */
export function places(page: Page): Promise<Record<string, string | null>> {
  return graph(page)
    .getByRole("button")
    .evaluateAll((cards) =>
      Object.fromEntries(cards.map((card) => [card.dataset.item ?? "", card.getAttribute("transform")])),
    );
}

/** The middle of something, on screen. */
export async function middle(locator: Locator): Promise<[x: number, y: number]> {
  const box = await locator.boundingBox();
  if (!box) throw new Error("it is not on screen");
  return [box.x + box.width / 2, box.y + box.height / 2];
}

export function details(page: Page): Locator {
  return page.getByRole("region", { name: /^(Details|Detalles)$/ });
}

export function press(scope: Page | Locator, name: string | RegExp): Promise<void> {
  return scope.getByRole("button", { name, exact: true }).click();
}

import { local } from "../remembered";
import type { Places } from "./layout/board";

const VERSION = 1;
/** These take about a fifth of the room that localStorage has, which unsent messages need too. The rest are placed again. */
const MOST_SAVED = 20_000;

type Row = [id: string, x: number, y: number, width: number, height: number];

export function placesKey(room: string): string {
  return `synapse.layout.${room}`;
}

export function savePlaces(room: string, places: Places): void {
  const rows = [...places].slice(0, MOST_SAVED).map(([id, { x, y, width, height }]): Row => [id, x, y, width, height]);
  local.setItem(placesKey(room), JSON.stringify({ version: VERSION, rows }));
}

/** Where this browser last had a room's cards. Places that cannot be read are worked out again. */
export function loadPlaces(room: string): Places {
  try {
    const { version, rows } = JSON.parse(local.getItem(placesKey(room)) ?? "{}") as { version?: number; rows: Row[] };
    if (version !== VERSION) return new Map();
    const whole = rows.filter(([, x, y, width, height]) => [x, y, width, height].every(Number.isSafeInteger));
    return new Map(whole.map(([id, x, y, width, height]) => [id, { x, y, width, height }]));
  } catch {
    return new Map();
  }
}

import { MousePointer2 } from "lucide-react";
import { useSyncExternalStore, type ReactNode } from "react";
import { useCursors, type Cursor, type PeerCursor } from "../room/useRoom";
import { memberColor } from "../ui";
import type { Drawing } from "./arrangement";
import type { Camera } from "./camera";
import { centre, distance, type Point } from "./layout/geometry";

/** Each browser has its own layout, so a cursor also says which card it is by, and is shown by that card. */
export function cursorAt({ cards }: Drawing, point: Point): Cursor {
  const cursor: Cursor = { x: Math.round(point.x), y: Math.round(point.y) };
  let least = Infinity;
  for (const [item, card] of cards) {
    const away = distance(point, centre(card));
    if (away >= least) continue;
    least = away;
    cursor.near = { item, dx: cursor.x - card.x, dy: cursor.y - card.y };
  }
  return cursor;
}

interface CursorsProps {
  camera: Camera;
  drawing: Drawing;
}

export function Cursors(props: CursorsProps): ReactNode {
  return useCursors().map((peer) => <Pointer key={peer.peer} {...props} peer={peer} />);
}

function Pointer({ camera, drawing, peer }: CursorsProps & { peer: PeerCursor }): ReactNode {
  const view = useSyncExternalStore(camera.subscribe, () => camera.view);
  const { near } = peer.cursor;
  const card = near && drawing.cards.get(near.item);
  const { x, y } = card ? { x: card.x + near.dx, y: card.y + near.dy } : peer.cursor;
  // The pointer's own moves are eased; the view's are not, or it would trail behind the cards.
  return (
    <div
      aria-hidden
      className="pointer-events-none absolute top-0 left-0"
      style={{ translate: `${view.x}px ${view.y}px` }}
    >
      <div
        data-cursor={peer.member}
        className="absolute transition-[translate] duration-100 ease-linear will-change-transform"
        style={{ translate: `${x * view.k - 3}px ${y * view.k - 3}px`, color: memberColor(peer.member) }}
      >
        <MousePointer2 size={20} className="fill-current stroke-surface" strokeWidth={1.5} />
        <div className="-mt-1 ml-4 w-max rounded-md bg-current px-1.5 py-0.5">
          <div className="max-w-36 truncate text-xs font-medium text-on-accent">{peer.name}</div>
        </div>
      </div>
    </div>
  );
}

import { LocateFixed, Maximize, Minus, Plus, WandSparkles, Waypoints } from "lucide-react";
import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  useSyncExternalStore,
  type ReactNode,
} from "react";
import { useStrings } from "../i18n";
import { ReviewTools, useMarked } from "../reviews";
import { useRoom, useSelection, useView } from "../room/useRoom";
import { Button, Empty, IconButton, toast } from "../ui";
import { Arrangement, type Card, type Drawing } from "./arrangement";
import type { Camera, Frame } from "./camera";
import { FilterBar } from "./FilterBar";
import { UNFILTERED, filtered } from "./filters";
import { bounds } from "./layout/geometry";
import type { Scope } from "./scope";
import { Stage, ZOOM_STEP } from "./Stage";
import { strings } from "./strings";

export const UNDER_TOOLBAR = "absolute inset-x-0 top-15 bottom-0";

interface GraphProps {
  camera: Camera;
  frame: Frame;
  scope: Scope;
  /** The buttons that change the scope. */
  children: ReactNode;
}

/** The cards and arrows of one scope, with the tools that go with them. */
export function Graph({ camera, frame, scope: { topic, aside }, children }: GraphProps): ReactNode {
  const t = useStrings(strings);
  const room = useRoom();
  const arrangement = useMemo(
    () => new Arrangement(room.id, room.view, { topic, aside }),
    [room.id, room.view, topic, aside],
  );
  const whole = useSyncExternalStore(arrangement.subscribe, arrangement.getSnapshot);
  const [filters, setFilters] = useState(UNFILTERED);
  const drawing = useMemo(() => filtered(whole, filters), [whole, filters]);

  const selection = useSelection();
  const marked = useMarked();

  const [following, setFollowing] = useState(true);
  useEffect(() => void (camera.onGesture = () => setFollowing(false)), [camera]);

  const watched = useRef(false);
  useLayoutEffect(() => {
    const all = bounds(drawing.cards.values());
    const { item, message } = room.selection.getState();
    if (!following || !all || (watched.current && (item ?? message) !== undefined)) return;
    camera.watch((topic === undefined ? newest(drawing) : outcome(drawing)) ?? all, all, watched.current);
    watched.current = true;
  }, [camera, drawing, following, frame.width, frame.height, room.selection, topic]);

  const reveal = useEffectEvent(() => {
    const cards = cardsOf(whole, marked);
    const box = bounds(cards);
    if (!box) return;
    if (cards.some(({ node }) => !drawing.cards.has(node.id))) setFilters(UNFILTERED);
    camera.reveal(camera.scaleToFit(box) >= camera.view.k ? box : (cards[0] ?? box));
  });
  useEffect(() => reveal(), [selection, arrangement, frame.width, frame.height]);

  function fit(): void {
    const all = bounds(drawing.cards.values());
    setFollowing(false);
    if (all) camera.fit(all);
  }

  function tidy(): void {
    toast(t.tidied, { label: t.undo, run: arrangement.tidy() });
    const all = bounds(arrangement.getSnapshot().cards.values());
    if (all && !following) camera.fit(all);
  }

  return (
    <>
      <div className="relative z-10 flex h-15 items-center gap-2 border-b bg-surface px-3">
        <FilterBar filters={filters} onChange={setFilters} />
        <ReviewTools />
      </div>
      <div className="pointer-events-none absolute inset-x-3 top-18 z-1 flex flex-wrap gap-2 *:pointer-events-auto">
        {children}
        {drawing.cards.size < whole.cards.size && (
          <Button onClick={() => setFilters(UNFILTERED)} className="shadow-card">
            <span className="font-normal text-muted">{t.showing(drawing.cards.size, whole.cards.size)}</span>{" "}
            {t.showAll}
          </Button>
        )}
      </div>
      <div
        ref={camera.steer}
        className={`${UNDER_TOOLBAR} cursor-grab touch-none overflow-clip select-none active:cursor-grabbing`}
      >
        {whole.cards.size === 0 && <Blank />}
        <Stage
          camera={camera}
          frame={frame}
          drawing={drawing}
          allAuthorship={!filters.hidden.has("PROPOSED_BY")}
          marked={marked}
          spotlight={selection.item === undefined && marked.size > 0}
          onFit={fit}
          onMove={(id, to) => {
            setFollowing(false);
            arrangement.move(id, to);
          }}
        />
      </div>
      {whole.cards.size > 0 && (
        <div className="absolute bottom-3 left-3 flex items-center gap-0.5 rounded-xl border bg-raised p-0.5 shadow-card">
          <IconButton icon={Minus} label={t.zoomOut} onClick={() => camera.zoomBy(1 / ZOOM_STEP)} />
          <span className="w-10 text-center text-xs text-muted tabular-nums">{Math.round(frame.view.k * 100)}%</span>
          <IconButton icon={Plus} label={t.zoomIn} onClick={() => camera.zoomBy(ZOOM_STEP)} />
          <IconButton icon={Maximize} label={t.fit} onClick={fit} />
          <IconButton icon={WandSparkles} label={t.tidy} onClick={tidy} />
          <IconButton
            icon={LocateFixed}
            label={t.follow}
            aria-pressed={following}
            onClick={() => {
              if (!following) room.select({});
              setFollowing(!following);
            }}
          />
        </div>
      )}
    </>
  );
}

function Blank(): ReactNode {
  const t = useStrings(strings);
  const ready = useView((snapshot) => snapshot.ready);
  return (
    ready && (
      <Empty icon={Waypoints} title={t.emptyTitle}>
        {t.emptyText}
      </Empty>
    )
  );
}

function newest({ cards }: Drawing): Card | undefined {
  return [...cards.values()].findLast(({ node }) => node.type !== "Person" && node.type !== "Concept");
}

/** Where to look first in a topic that does not fit the screen. */
function outcome({ cards }: Drawing): Card | undefined {
  const all = [...cards.values()];
  return all.find(({ node }) => node.type === "Decision") ?? all[0];
}

/** The cards among some items, and those at the ends of the edges among them. */
function cardsOf({ cards, edges }: Drawing, items: ReadonlySet<string>): Card[] {
  const ends = edges.filter(({ id }) => items.has(id)).flatMap(({ from, to }) => [from, to]);
  return [...items, ...ends].flatMap((id) => cards.get(id) ?? []);
}

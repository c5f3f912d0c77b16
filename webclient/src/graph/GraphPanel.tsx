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
import { Empty, IconButton, toast } from "../ui";
import { Arrangement, type Card, type Drawing } from "./arrangement";
import { Camera, type Frame } from "./camera";
import { useFont } from "./face";
import { FilterBar } from "./FilterBar";
import { UNFILTERED, filtered } from "./filters";
import { bounds } from "./layout/geometry";
import { Stage, ZOOM_STEP } from "./Stage";
import { strings } from "./strings";

const UNDER_TOOLBAR = "absolute inset-x-0 top-15 bottom-0";

/** The argument as cards and arrows. Nothing is laid out until the panel is first shown. */
export function GraphPanel(): ReactNode {
  const [camera] = useState(() => new Camera());
  const frame = useSyncExternalStore(camera.subscribe, () => camera.frame);
  const fontLoaded = useFont();
  return (
    <div className="relative h-full overflow-clip bg-canvas">
      <div ref={camera.measure} className={UNDER_TOOLBAR} />
      {frame && fontLoaded && <Graph camera={camera} frame={frame} />}
    </div>
  );
}

function Graph({ camera, frame }: { camera: Camera; frame: Frame }): ReactNode {
  const t = useStrings(strings);
  const room = useRoom();
  const [arrangement] = useState(() => new Arrangement(room.id, room.view));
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
    camera.watch(newest(drawing) ?? all, all, watched.current);
    watched.current = true;
  }, [camera, drawing, following, frame.width, frame.height, room.selection]);

  const reveal = useEffectEvent(() => {
    const cards = cardsOf(whole, marked);
    const box = bounds(cards);
    if (!box) return;
    if (cards.some(({ node }) => !drawing.cards.has(node.id))) setFilters(UNFILTERED);
    camera.reveal(camera.scaleToFit(box) >= camera.view.k ? box : (cards[0] ?? box));
  });
  useEffect(() => reveal(), [selection, frame.width, frame.height]);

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
        <FilterBar filters={filters} onChange={setFilters} shown={drawing.cards.size} all={whole.cards.size} />
        <ReviewTools />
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

/** The cards among some items, and those at the ends of the edges among them. */
function cardsOf({ cards, edges }: Drawing, items: ReadonlySet<string>): Card[] {
  const ends = edges.filter(({ id }) => items.has(id)).flatMap(({ from, to }) => [from, to]);
  return [...items, ...ends].flatMap((id) => cards.get(id) ?? []);
}

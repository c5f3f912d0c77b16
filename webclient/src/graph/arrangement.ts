import type { EdgeType, GraphNode, RoomView, Snapshot } from "../core";
import { faceOf, forgetWidths, type Face } from "./face";
import { Layout } from "./layout/arrange";
import { drop, type Places } from "./layout/board";
import type { Card as Unplaced } from "./layout/clusters";
import type { Box, Point } from "./layout/geometry";
import { loadPlaces, placesKey, savePlaces } from "./savedPlaces";
import { inScope, type Scope } from "./scope";

export interface Card extends Box {
  node: GraphNode;
  face: Face;
  /** When it joined a graph that was already on screen, by `performance.now()`. */
  arrived?: number;
}

export interface Edge {
  id: string;
  type: EdgeType;
  from: string;
  to: string;
  provisional?: boolean;
  aside?: boolean;
  stands?: boolean;
}

/** A graph with a place for each card. A card that did not change is the same object as before. */
export interface Drawing {
  /** Oldest first. */
  cards: ReadonlyMap<string, Card>;
  edges: readonly Edge[];
}

type Measured = Unplaced & Pick<Card, "node" | "face">;

const SAVE_MS = 1000;

/**
 * This browser's own layout of a room. It follows the view and takes drags. The layout of the whole room outlives the
 * page, while a topic is laid out afresh each time that it is opened.
 */
export class Arrangement {
  private readonly isSaved: boolean;
  private layout: Layout;
  private drawing: Drawing = { cards: new Map(), edges: [] };
  /** What `drawing` was made from; undefined when the places have changed since. */
  private source: Snapshot | undefined;
  private measured = new WeakMap<GraphNode, Measured>();
  private saving: number | undefined;
  private notify = (): void => {};

  constructor(
    private readonly room: string,
    private readonly view: RoomView,
    private readonly scope: Scope,
  ) {
    this.isSaved = scope.topic === undefined;
    this.layout = new Layout(this.isSaved ? loadPlaces(room) : new Map());
  }

  /** For one subscriber. */
  readonly subscribe = (listener: () => void): (() => void) => {
    this.notify = listener;
    const unsubscribe = this.view.subscribe(listener);
    const stop = new AbortController();
    const { signal } = stop;
    const flush = (): void => void (this.saving !== undefined && this.save());
    const adoptOtherTab = ({ key, newValue }: StorageEvent): void => {
      if (this.isSaved && key === placesKey(this.room) && newValue) this.show(loadPlaces(this.room));
    };
    const measureAgain = (): void => {
      if (!forgetWidths()) return;
      this.measured = new WeakMap();
      this.show(this.layout.places());
    };
    addEventListener("pagehide", flush, { signal });
    addEventListener("storage", adoptOtherTab, { signal });
    document.fonts.addEventListener("loadingdone", measureAgain, { signal });
    return () => {
      flush();
      stop.abort();
      unsubscribe();
    };
  };

  readonly getSnapshot = (): Drawing => {
    const snapshot = this.view.getSnapshot();
    if (snapshot.nodes !== this.source?.nodes || snapshot.edges !== this.source.edges) {
      this.drawing = this.draw(snapshot);
      this.source = snapshot;
    }
    return this.drawing;
  };

  move(id: string, to: Point): void {
    this.keep(drop(this.layout.places(), this.drawing.cards.keys(), id, to));
  }

  /** Lays everything out afresh, with all that is known by now. Returns a function that undoes it. */
  tidy(): () => void {
    const before = this.layout.places();
    this.keep(new Map());
    return () => this.keep(before);
  }

  private keep(places: Places): void {
    this.show(places);
    this.getSnapshot();
    this.save();
  }

  private show(places: Places): void {
    this.layout = new Layout(places);
    this.source = undefined;
    this.notify();
  }

  private save(): void {
    clearTimeout(this.saving);
    this.saving = undefined;
    if (this.isSaved) savePlaces(this.room, this.layout.places());
  }

  private draw(snapshot: Snapshot): Drawing {
    const { nodes, edges } = inScope(snapshot, this.scope);
    nodes.sort((a, b) => a.clock - b.clock || (a.id < b.id ? -1 : 1));
    const sized = nodes.map((node) => this.measure(node));

    if (this.layout.update(sized, edges)) this.saving ??= window.setTimeout(() => this.save(), SAVE_MS);

    const before = this.drawing.cards;
    const arrived = this.source?.ready ? performance.now() : undefined;
    const cards = new Map<string, Card>();
    for (const { node, face } of sized) {
      const place = this.layout.placeOf(node.id);
      if (!place) continue;
      const old = before.get(node.id);
      const same = old?.face === face && old.x === place.x && old.y === place.y;
      const { x, y, width, height } = place;
      cards.set(node.id, same ? old : { x, y, width, height, node, face, arrived: old ? old.arrived : arrived });
    }
    return { cards, edges };
  }

  private measure(node: GraphNode): Measured {
    let card = this.measured.get(node);
    if (!card) {
      const face = faceOf(node.type, node.name);
      const { width, height } = face;
      card = { id: node.id, type: node.type, width, height, message: node.sources[0]?.message, node, face };
      this.measured.set(node, card);
    }
    return card;
  }
}

import { select, type Selection } from "d3-selection";
import "d3-transition";
import { zoom, zoomIdentity, type D3ZoomEvent, type ZoomTransform } from "d3-zoom";
import { centre, contains, padded, type Box, type Point } from "./layout/geometry";

/** What is drawn: a view, and the part of the graph that it shows with a margin all round. */
export interface Frame {
  view: ZoomTransform;
  width: number;
  height: number;
  margin: number;
  area: Box;
  /** The part that is on screen, if the view has come to rest. */
  resting?: Box;
}

/** The smallest scale at which labels are comfortable to read. */
export const READABLE = 0.75;

const SCALES: [number, number] = [0.015, 2.5];
const GLIDE_MS = 350;
const SETTLE_MS = 120;
/** How far a drawn frame may be magnified before it looks blurred. */
const MOST_STRETCH = 2;
/** Screen pixels left clear at the edges. */
const INSET = { x: 20, y: 24 };
/** And at the bottom, besides, for the zoom buttons. */
const BUTTONS = 52;

/**
 * Pan and zoom. While the view moves, the frame last drawn is only slid and stretched, which costs the
 * compositor one copy however many cards there are. A new frame is drawn when the view leaves it or comes to rest.
 */
export class Camera {
  view = zoomIdentity;
  frame: Frame | undefined;
  /** Called when a person moves the view. */
  onGesture = (): void => {};

  private viewport: Selection<HTMLElement, unknown, null, undefined> | undefined;
  private size = { width: 0, height: 0 };
  private settling: number | undefined;
  private readonly listeners = new Set<() => void>();
  private readonly behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent(SCALES)
    .clickDistance(4)
    .extent(() => [
      [0, 0],
      [this.size.width, this.size.height],
    ])
    .on("zoom", (event: D3ZoomEvent<HTMLElement, unknown>) => {
      if (event.sourceEvent) this.onGesture();
      this.moved(event.transform);
    });

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** A ref for the element whose size is the view's. */
  readonly measure = (element: HTMLDivElement): (() => void) => {
    const observer = new ResizeObserver(() => {
      // A hidden panel has no size, and keeps its view for when it returns.
      if (element.clientWidth === 0 || element.clientHeight === 0) return;
      this.size = { width: element.clientWidth, height: element.clientHeight };
      this.draw();
    });
    observer.observe(element);
    return () => observer.disconnect();
  };

  /** A ref for the element that takes gestures. */
  readonly steer = (element: HTMLDivElement): (() => void) => {
    const viewport = (this.viewport = select<HTMLElement, unknown>(element).call(this.behaviour));
    return () => {
      clearTimeout(this.settling);
      viewport.interrupt().on(".zoom", null);
    };
  };

  /** The graph point under a pointer. */
  pointAt({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { left = 0, top = 0 } = this.viewport?.node()?.getBoundingClientRect() ?? {};
    return { x: this.view.invertX(clientX - left), y: this.view.invertY(clientY - top) };
  }

  /** The CSS transform that lays a frame over the present view. */
  drift({ view }: Frame): string {
    const scale = this.view.k / view.k;
    return `translate(${this.view.x - view.x * scale}px, ${this.view.y - view.y * scale}px) scale(${scale})`;
  }

  /** The scale at which a box fills the view. Cards are never blown up to fill it. */
  scaleToFit(box: Box): number {
    const { width, height } = this.clear;
    return Math.max(SCALES[0], Math.min(1, (width - 2 * INSET.x) / box.width, (height - 2 * INSET.y) / box.height));
  }

  fit(box: Box, glide = true): void {
    this.look(centre(box), this.scaleToFit(box), glide);
  }

  zoomBy(factor: number): void {
    this.onGesture();
    const scale = Math.min(SCALES[1], Math.max(SCALES[0], this.view.k * factor));
    this.look(centre(this.visible()), scale, true);
  }

  /** Moves no more than it must for a box to be readable, in view, and clear of any panel that floats over the graph. */
  reveal(box: Box): void {
    const scale = this.view.k < READABLE - 0.2 ? READABLE + 0.15 : this.view.k;
    const [visible, clear] = [this.visible(scale), this.uncovered(scale)];
    if (scale === this.view.k && contains(clear, box)) return;
    const to = centre(scale === this.view.k ? shiftedOver(clear, padded(box, 16)) : box);
    const [middle, from] = [centre(visible), centre(clear)];
    this.look({ x: middle.x + to.x - from.x, y: middle.y + to.y - from.y }, scale, true);
  }

  /** Looks at `box` at a readable scale, showing as little empty ground beyond `whole` as it can. */
  watch(box: Box, whole: Box, glide: boolean): void {
    if (this.scaleToFit(whole) >= READABLE - 0.1) return this.fit(whole, glide);
    const here = this.visible(READABLE);
    if (this.view.k === READABLE && contains(here, box)) return;
    const [middle, target] = [centre(whole), centre(box)];
    const slack = { x: Math.max(0, whole.width - here.width) / 2, y: Math.max(0, whole.height - here.height) / 2 };
    const x = Math.min(middle.x + slack.x, Math.max(middle.x - slack.x, target.x));
    const y = Math.min(middle.y + slack.y, Math.max(middle.y - slack.y, target.y));
    this.look({ x, y }, READABLE, glide);
  }

  /** The part of the graph that is in view, short of the edges. */
  visible(scale = this.view.k): Box {
    const [x, y] = this.view.invert([this.clear.width / 2, this.clear.height / 2]);
    const [width, height] = [(this.clear.width - 2 * INSET.x) / scale, (this.clear.height - 2 * INSET.y) / scale];
    return { x: x - width / 2, y: y - height / 2, width, height };
  }

  /** The size of the view above the buttons. */
  private get clear(): { width: number; height: number } {
    return { width: this.size.width, height: this.size.height - BUTTONS };
  }

  /** The larger of the visible parts to the left of a floating panel and above it. */
  private uncovered(scale: number): Box {
    const visible = this.visible(scale);
    const own = this.viewport?.node()?.getBoundingClientRect();
    const cover = document.querySelector("[data-covers-graph]")?.getBoundingClientRect();
    if (!own || !cover?.width) return visible;
    const width = Math.min(visible.width, (cover.left - own.left - INSET.x) / scale);
    const height = Math.min(visible.height, (cover.top - own.top - INSET.y) / scale);
    return width * visible.height > height * visible.width ? { ...visible, width } : { ...visible, height };
  }

  private look(at: Point, scale: number, glide: boolean): void {
    if (!this.viewport) return;
    const { width, height } = this.clear;
    const to = zoomIdentity
      .translate(Math.round(width / 2 - at.x * scale), Math.round(height / 2 - at.y * scale))
      .scale(scale);
    if (glide && !document.hidden && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.behaviour.transform(this.viewport.transition().duration(GLIDE_MS), to);
    } else {
      this.behaviour.transform(this.viewport, to);
      this.draw();
    }
  }

  private moved(view: ZoomTransform): void {
    this.view = view;
    clearTimeout(this.settling);
    const frame = this.frame;
    if (!frame || view.k > frame.view.k * MOST_STRETCH || !contains(frame.area, this.shown(0))) this.draw(false);
    else this.notify();
    this.settling = window.setTimeout(() => this.draw(), SETTLE_MS);
  }

  private draw(atRest = true): void {
    clearTimeout(this.settling);
    if (this.size.width === 0) return;
    const margin = Math.round(Math.max(this.size.width, this.size.height) * 0.4);
    this.frame = {
      view: this.view,
      ...this.size,
      margin,
      area: this.shown(margin),
      resting: atRest ? this.shown(0) : undefined,
    };
    this.notify();
  }

  private shown(margin: number): Box {
    const { view, size } = this;
    const box = { x: view.invertX(0), y: view.invertY(0), width: size.width / view.k, height: size.height / view.k };
    return padded(box, margin / view.k);
  }

  private notify(): void {
    for (const listener of this.listeners) listener();
  }
}

/** `window`, moved the least way that puts `box` inside it. */
function shiftedOver(window: Box, box: Box): Box {
  return {
    ...window,
    x: Math.min(box.x, Math.max(window.x, box.x + box.width - window.width)),
    y: Math.min(box.y, Math.max(window.y, box.y + box.height - window.height)),
  };
}

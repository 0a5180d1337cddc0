import { app, Part } from "./app.js";
import { make, paint, rebuild, same, setText } from "./dom.js";
import { showRegions } from "./regions.js";
import { isVeiled } from "./veil.js";

/** @import { Frame, Label, Query } from "./types.js" */

const RESIZE_MS = 80;
const MOST_DOTS = 9e6; // the server's limit
let feeds = 0;

/** A streamed figure that fills its box. The server draws it, and says where its labels and buttons go. */
export class Figure extends Part {
  /** @type {() => Query | undefined} what to show; the size and the theme are added here */
  wanted = () => ({ name: this.getAttribute("name") ?? "", run: app.view.run, image: app.view.image });

  /** @type {"image" | "to"} the part of the view that a click in it chooses */
  choice = "image";
  /** @type {(index: number) => void} */
  onpick = (index) => app.look({ [this.choice]: index });
  /** @type {(frame: Frame) => void} */
  onframe = () => {};

  #feed = "";
  #canvas = make("canvas", { role: "img", width: 0, height: 0 });
  #labels = make("div", { ariaHidden: "true" });
  #marks = make("div");
  #regions = make("div");
  #picture = make("div", { className: "picture" }, this.#canvas, this.#labels, this.#marks, this.#regions);
  #box = { width: 0, height: 0, type: 0 };
  #resizing = 0;
  #observer = new ResizeObserver(() => {
    clearTimeout(this.#resizing);
    this.#resizing = setTimeout(() => this.#measure(), this.#query ? RESIZE_MS : 0);
  });
  /** @type {Query | undefined} */
  #query;
  #answered = false;
  #received = 0;
  #shown = 0;

  connectedCallback() {
    super.connectedCallback();
    this.#observer.observe(this, { box: "border-box" });
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    this.#observer.disconnect();
    this.#watch(undefined);
  }

  build() {
    this.append(this.#picture);
  }

  #measure() {
    const { width, height } = this.getBoundingClientRect();
    const type = Math.round(parseFloat(getComputedStyle(this).fontSize));
    this.#box = { width: Math.min(4096, Math.floor(width)), height: Math.min(4096, Math.floor(height)), type };
    this.update();
  }

  update() {
    const { width, height } = this.#box;
    const wanted = this.isConnected ? this.wanted() : undefined;
    const run = app.state.runs[Number(wanted?.run)];
    const unsuited = wanted && run && !run.figures.includes(wanted.name);
    this.classList.toggle("veiled", Boolean(wanted && isVeiled(wanted.name)));
    this.classList.toggle("unsuited", Boolean(unsuited));
    const density = Math.min(devicePixelRatio, 5, Math.sqrt(MOST_DOTS / width / Math.max(width, height)) - 0.001);
    const view = { ...this.#box, density, dark: app.view.dark, bare: true, step: app.view.step };
    this.#watch(wanted && !unsuited && width >= 16 && height > 0 ? { ...view, ...wanted } : undefined);
    if (unsuited) this.dataset.error = run.unavailable?.[wanted.name] ?? "";
    for (const region of this.#regions.querySelectorAll("button.image"))
      region.ariaPressed = String(region.getAttribute("value") === String(app.view[this.choice]));
  }

  /**
   * Each query has a feed of its own, so its answer never waits behind frames of the last. One is under way at a
   * time, so a drag builds no queue.
   * @param {Query | undefined} query
   */
  #watch(query) {
    if (same(query, this.#query) || (!this.#answered && query?.name === this.#query?.name)) return;
    app.connection.unwatch(this.#feed);
    [this.#query, this.#feed, this.#answered] = [query, `figure-${++feeds}`, false];
    delete this.dataset.error;
    this.ariaBusy = String(Boolean(query));
    if (!query) return;
    this.classList.add("stale");
    app.connection.watch(this.#feed, query, {
      show: (frame, png) => void this.#show(frame, png),
      fail: (message) => void this.#fail(message),
    });
  }

  /** A refusal can overtake the state that has taken the figure's run away, and is then no news. @param {string} message */
  async #fail(message) {
    const [feed, received] = [this.#feed, this.#received];
    this.#answered = true;
    await app.catchUp();
    this.update();
    if (feed === this.#feed && received === this.#received) this.dataset.error = message;
  }

  /** @param {Frame} frame @param {Blob} png */
  async #show(frame, png) {
    const [number, feed] = [++this.#received, this.#feed];
    this.#answered = true;
    this.update();
    const bitmap = await createImageBitmap(png).catch(() => undefined); // which WebKit refuses once the page is being left
    if (!bitmap || number < this.#shown) return bitmap?.close();
    this.#shown = number;
    paint(this.#canvas, bitmap);
    this.#canvas.ariaLabel = frame.alt;
    Object.assign(this.#picture.style, { width: `${frame.width}px`, height: `${frame.height}px` });
    const { labels = [], regions = [] } = frame;
    // From one frame to the next only their numbers change.
    rebuild(
      this.#labels,
      labels.map((label) => ({ ...label, text: "" })),
      () => labels.map(placeFor),
    );
    labels.forEach(({ text }, i) => setText(this.#labels.children[i], text));
    showRegions(this.#marks, this.#regions, regions, (index) => this.onpick(index));
    this.classList.toggle("labelled", labels.length > 0);
    if (this.classList.toggle("tall", frame.height > this.#box.height + 1)) this.tabIndex = 0;
    else this.removeAttribute("tabindex");
    this.ariaBusy = String(Boolean(this.#query) && feed !== this.#feed);
    this.classList.toggle("stale", frame.name !== this.#query?.name);
    Object.assign(this.dataset, { shows: frame.name, step: frame.step });
    delete this.dataset.error;
    this.onframe(frame);
    this.update();
  }
}

/** @param {Label} label */
function placeFor({ color, bold, x, y, align = 0 }) {
  const element = make(bold ? "b" : "span", { className: "label" });
  Object.assign(element.style, { color, left: `${x}px`, top: `${y}px`, translate: `${-100 * align}% -50%` });
  return element;
}

/** @param {() => Query | undefined} wanted */
export function newFigure(wanted) {
  return Object.assign(new Figure(), { wanted });
}

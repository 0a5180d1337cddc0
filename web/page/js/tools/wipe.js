import { make } from "../dom.js";

/**
 * @typedef {[left: number, top: number, width: number, height: number]} Region in a picture's pixels
 * @typedef {{ image: CanvasImageSource, region: Region, shrink: number }} Layer a part of a picture, made `shrink` times smaller
 */

const MOST_ZOOM = 48;
const MAP_SIDE = 72;

/** @param {number} value @param {number} low @param {number} high */
const within = (value, low, high) => Math.min(high, Math.max(low, value));

/** Two versions of a picture, one on each side of a divider, to zoom and move about in. */
export class Wipe {
  #canvas = make("canvas", { role: "img", tabIndex: 0 });
  #divider = make("div", { className: "divider", role: "slider", tabIndex: 0, ariaLabel: "Divider" });
  element = make("div", { className: "wipe" }, this.#canvas, this.#divider);

  /** @type {{ overview?: Layer, left?: Layer, right?: Layer, divided?: boolean }} the overview stands in for what has yet to come */
  #layers = {};
  #size = { width: 1, height: 1 };
  #middle = { x: 0, y: 0 };
  /** CSS pixels for each of the picture's, or 0 to fit it in. */
  #zoom = 0;
  #split = 0.5;
  /** @type {Map<number, { x: number, y: number }>} */
  #pointers = new Map();
  #onmove;

  /** @param {() => void} onmove */
  constructor(onmove) {
    this.#onmove = onmove;
    new ResizeObserver(() => this.#moved()).observe(this.element);
    const [canvas, divider] = [this.#canvas, this.#divider];
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, this.#placeOf(event));
    };
    canvas.onpointermove = (event) => this.#drag(event);
    canvas.onpointerup = canvas.onpointercancel = ({ pointerId }) => this.#pointers.delete(pointerId);
    canvas.ondblclick = (event) => this.zoomTo(2 * this.zoom, this.#placeOf(event));
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoomTo(this.zoom * 2 ** within(-event.deltaY / (event.ctrlKey ? 80 : 300), -0.5, 0.5), this.#placeOf(event));
    };
    canvas.onkeydown = (event) => this.#press(event);
    divider.onpointerdown = ({ pointerId }) => divider.setPointerCapture(pointerId);
    divider.onpointermove = (event) =>
      divider.hasPointerCapture(event.pointerId) && this.#divide(0.5 + this.#placeOf(event).x / this.element.clientWidth);
    divider.onkeydown = (event) => {
      const change = { ArrowLeft: -0.05, ArrowRight: 0.05, Home: -1, End: 1 }[event.key];
      if (change) event.preventDefault();
      this.#divide(this.#split + (change ?? 0));
    };
    this.#divide(0.5);
  }

  /** Starts on another picture, at its middle. @param {{ width: number, height: number }} size @param {number} zoom */
  open(size, zoom) {
    [this.#size, this.#zoom, this.#middle] = [size, zoom, { x: size.width / 2, y: size.height / 2 }];
    this.#moved();
  }

  /** @param {{ overview?: Layer, left?: Layer, right?: Layer, divided?: boolean }} layers @param {string} alt */
  show(layers, alt) {
    const before = Object.values(this.#layers);
    [this.#layers, this.#canvas.ariaLabel, this.#divider.hidden] = [layers, alt, !layers.divided];
    if (Object.values(layers).some((layer, i) => layer !== before[i])) this.#paint();
  }

  /** A small picture is enlarged by a whole number, so that its pixels are all of one size, unless that leaves much room empty. */
  get #fitting() {
    const zoom = Math.min(this.element.clientWidth / this.#size.width, this.element.clientHeight / this.#size.height);
    return Math.min(MOST_ZOOM, Math.floor(zoom) > 0.75 * zoom ? Math.floor(zoom) : zoom);
  }

  get zoom() {
    return this.#zoom || this.#fitting;
  }

  /** What is in view. @returns {Region} */
  get region() {
    const [across, down] = [this.element.clientWidth / this.zoom / 2, this.element.clientHeight / this.zoom / 2];
    const [left, top] = [Math.max(0, Math.floor(this.#middle.x - across)), Math.max(0, Math.floor(this.#middle.y - down))];
    const right = Math.min(this.#size.width, Math.ceil(this.#middle.x + across));
    return [left, top, right - left, Math.min(this.#size.height, Math.ceil(this.#middle.y + down)) - top];
  }

  /** @param {number} zoom 0 to fit @param {{ x: number, y: number }} [place] which stays where it is, from the middle of the view */
  zoomTo(zoom, place = { x: 0, y: 0 }) {
    const before = this.zoom;
    this.#zoom = zoom <= Math.min(0.999, this.#fitting) ? 0 : within(zoom, Math.min(1, this.#fitting), MOST_ZOOM);
    this.#moveBy(place.x * (this.zoom / before - 1), place.y * (this.zoom / before - 1));
  }

  /** Goes to the next power of two. @param {1 | -1} direction */
  stepZoom(direction) {
    this.zoomTo(2 ** (direction * (Math.floor(direction * Math.log2(this.zoom) + 0.01) + 1)));
  }

  /** @param {number} x @param {number} y in CSS pixels */
  #moveBy(x, y) {
    this.#middle = { x: this.#middle.x + x / this.zoom, y: this.#middle.y + y / this.zoom };
    this.#moved();
  }

  #moved() {
    if (!this.element.clientWidth) return;
    /** @type {(middle: number, length: number, room: number) => number} */
    const kept = (middle, length, room) => (room >= length ? length / 2 : within(middle, room / 2, length - room / 2));
    this.#middle = {
      x: kept(this.#middle.x, this.#size.width, this.element.clientWidth / this.zoom),
      y: kept(this.#middle.y, this.#size.height, this.element.clientHeight / this.zoom),
    };
    this.#paint();
    this.#onmove();
  }

  /** @param {MouseEvent} event */
  #placeOf({ clientX, clientY }) {
    const { x, y, width, height } = this.element.getBoundingClientRect();
    return { x: clientX - x - width / 2, y: clientY - y - height / 2 };
  }

  /** One pointer moves the picture, and two also zoom. @param {PointerEvent} event */
  #drag(event) {
    const [from, to] = [this.#pointers.get(event.pointerId), this.#placeOf(event)];
    if (!from) return;
    this.#pointers.set(event.pointerId, to);
    const other = [...this.#pointers.values()].find((place) => place !== to);
    if (!other) return this.#moveBy(from.x - to.x, from.y - to.y);
    const [before, after] = [from, to].map(({ x, y }) => Math.hypot(x - other.x, y - other.y, 1));
    this.zoomTo((this.zoom * after) / before, other);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const move = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (move) this.#moveBy(move[0], move[1]);
    else if (["+", "=", "-"].includes(event.key)) this.stepZoom(event.key === "-" ? -1 : 1);
    else return;
    event.preventDefault();
  }

  /** @param {number} split */
  #divide(split) {
    this.#split = within(split, 0, 1);
    this.#divider.style.left = `${100 * this.#split}%`;
    this.#divider.ariaValueNow = String(Math.round(100 * this.#split));
    this.#paint();
  }

  #paint() {
    const [width, height] = [this.element.clientWidth, this.element.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    const context = Object.assign(this.#canvas, { width, height }).getContext("2d");
    if (!context || !width) return;
    const scale = this.zoom * devicePixelRatio;
    const origin = [width / 2 - scale * this.#middle.x, height / 2 - scale * this.#middle.y].map(Math.round);
    const { overview, left, right, divided } = this.#layers;
    const split = divided ? Math.round(this.#split * width) : width;
    /** @type {(layer: Layer | undefined, from: number, to: number) => void} */
    const side = (layer, from, to) => {
      context.save();
      context.beginPath();
      context.rect(from, 0, to - from, height);
      context.clip();
      context.setTransform(scale, 0, 0, scale, origin[0], origin[1]);
      context.globalAlpha = 0.45;
      if (overview) draw(context, overview, scale);
      context.globalAlpha = 1;
      if (layer) draw(context, layer, scale);
      context.restore();
    };
    side(left, 0, split);
    side(right, split, width);
    if (overview && this.zoom > 1.5 * this.#fitting) this.#paintMap(context, overview);
  }

  /** Shows where in the picture the view is. @param {CanvasRenderingContext2D} context @param {Layer} overview */
  #paintMap(context, overview) {
    const scale = (MAP_SIDE * devicePixelRatio) / Math.max(this.#size.width, this.#size.height);
    const margin = 8 * devicePixelRatio;
    context.setTransform(scale, 0, 0, scale, margin, context.canvas.height - margin - scale * this.#size.height);
    draw(context, overview, scale);
    context.lineWidth = (1.5 * devicePixelRatio) / scale;
    context.strokeStyle = "#fff";
    context.strokeRect(...overview.region);
    context.strokeStyle = "#ffd23f";
    context.strokeRect(...this.region);
  }
}

/** Enlarged pixels stay square. @param {CanvasRenderingContext2D} context @param {Layer} layer @param {number} scale */
function draw(context, { image, region, shrink }, scale) {
  context.imageSmoothingEnabled = shrink > 1 || (scale < 2 && scale !== 1);
  context.clearRect(...region);
  context.drawImage(image, 0, 0, region[2] / shrink, region[3] / shrink, ...region);
}

/**
 * What one layer has and another of the same region lacks, made stronger, on grey.
 * @param {Layer} from @param {Layer} left @param {number} gain
 * @returns {Layer}
 */
export function difference(from, left, gain) {
  const [width, height] = from.region.slice(2).map((side) => Math.ceil(side / from.shrink));
  const [a, b] = [from, left].map(({ image }) => {
    const context = /** @type {CanvasRenderingContext2D} */ (make("canvas", { width, height }).getContext("2d"));
    context.drawImage(image, 0, 0);
    return { context, pixels: context.getImageData(0, 0, width, height) };
  });
  const [values, less] = [a.pixels.data, b.pixels.data];
  for (let i = 0; i < values.length; i++) if (i % 4 < 3) values[i] = 128 + gain * (values[i] - less[i]);
  a.context.putImageData(a.pixels, 0, 0);
  return { ...from, image: a.context.canvas };
}

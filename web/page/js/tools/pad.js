import { app } from "../app.js";
import { make } from "../dom.js";
import { newFigure } from "../figure.js";
import { ARROWS, inUnit, placeIn } from "../regions.js";

const PAD = 560; // canvas pixels
const PEN = 0.07;
const ERASER = 0.16; // as wide as the server's
const NEAREST = 0.012; // closer points add nothing
const MOST_NUMBERS = 4000; // which keeps a drawing inside the server's limit

/** @param {number} brightness from 0 to 1 */
const grey = (brightness) => `hsl(0 0% ${100 * brightness}%)`;

/** A pad that takes strokes from a mouse, a finger or the keyboard. */
export class Pad {
  /** @type {number[][]} each is x, y, x, y, … */
  strokes = [];
  erasing = false;
  picture = "";
  #canvas = make("canvas", { width: PAD, height: PAD });
  #blank = 0;
  #down = false;
  #at = [0.5, 0.5];
  #image = newFigure(() => (this.erasing ? { name: "clean", image: app.view.image, picture: app.view.picture } : undefined));
  element = make(
    "div",
    {
      className: "pad",
      tabIndex: 0,
      role: "application",
      ariaLabel: "Drawing pad: the arrow keys move the pen, and Space lowers or lifts it",
    },
    this.#image,
    this.#canvas,
  );

  constructor() {
    const pad = this.element;
    const { width, height } = app.state.data;
    pad.style.setProperty("--wide", String(Math.min(1, width / height)));
    pad.style.setProperty("--tall", String(Math.min(1, height / width)));
    this.#image.hidden = true;
    pad.onpointerdown = (event) => {
      pad.setPointerCapture(event.pointerId);
      this.#lower(placeIn(event, pad));
    };
    pad.onpointermove = (event) => this.#move(placeIn(event, pad));
    pad.onpointerup = pad.onpointercancel = pad.onblur = () => (this.#down = false);
    pad.onkeydown = (event) => {
      if (event.key === " " && this.#down) this.#down = false;
      else if (event.key === " ") this.#lower(this.#at);
      else if (ARROWS[event.key]) this.#move(this.#at.map((value, axis) => inUnit(value + ARROWS[event.key][axis] / 20)));
      else return;
      event.preventDefault();
    };
  }

  /** @param {number} brightness of the data's pixels where nothing is drawn */
  setBlank(brightness) {
    this.#blank = brightness;
    this.element.style.background = grey(brightness);
  }

  /** @param {boolean} erasing @param {string} picture the visitor's own, to erase from instead of a test image */
  clear(erasing = this.erasing, picture = this.picture) {
    [this.strokes, this.erasing, this.picture] = [[], erasing, picture];
    this.#image.hidden = !erasing;
    this.#canvas.getContext("2d")?.clearRect(0, 0, PAD, PAD);
    app.look({ picture });
  }

  /** @param {number[]} at */
  #lower(at) {
    if (this.strokes.flat().length >= MOST_NUMBERS) return;
    this.strokes.push([]);
    this.#down = true;
    this.#move(at);
  }

  /** @param {number[]} at */
  #move(at) {
    const [x, y] = (this.#at = at);
    this.element.style.setProperty("--x", String(x));
    this.element.style.setProperty("--y", String(1 - y));
    const [stroke, ink] = [this.strokes.at(-1), this.#canvas.getContext("2d")];
    if (!this.#down || !stroke || !ink || this.strokes.flat().length >= MOST_NUMBERS) return;
    const [fromX, fromY] = stroke.length > 0 ? stroke.slice(-2) : at;
    if (stroke.length > 0 && Math.hypot(x - fromX, y - fromY) < NEAREST) return;
    stroke.push(x, y);
    const strokeStyle = grey(this.erasing ? this.#blank : Number(this.#blank < 1));
    Object.assign(ink, { lineCap: "round", lineWidth: PAD * (this.erasing ? ERASER : PEN), strokeStyle });
    ink.stroke(new Path2D(`M ${PAD * fromX} ${PAD * fromY} L ${PAD * x} ${PAD * y + 0.01}`));
    app.look({});
  }
}

// The parts of a figure that can be clicked or pointed at, and its rings and outlines.

import { app } from "./app.js";
import { button, make, rebuild } from "./dom.js";

/** @import { Region } from "./types.js" */

/** @type {Record<string, [number, number]>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {number} value */
export const inUnit = (value) => Math.round(1000 * Math.min(1, Math.max(0, value))) / 1000;

/** Where a pointer is in an element, from (0, 0) at the top left to (1, 1). @param {PointerEvent} event @param {Element} element */
export function placeIn({ clientX, clientY }, element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [inUnit((clientX - left) / width), inUnit((clientY - top) / height)];
}

/** @param {Region} region @param {(index: number) => void} pick */
function regionElement({ kind, index }, pick) {
  const element = kind === "plane" ? plane() : kind === "mosaic" ? mosaic(index) : choice(kind, index, pick);
  element.classList.add(kind, "region");
  return element;
}

/**
 * Marks come and go, and regions move, without being made anew: one may have the focus or a finger on it.
 * @param {HTMLElement} marks @param {HTMLElement} targets @param {Region[]} regions @param {(index: number) => void} pick
 */
export function showRegions(marks, targets, regions, pick) {
  const drawn = regions.filter(({ kind }) => ["ring", "outline"].includes(kind));
  const live = regions.filter((region) => !drawn.includes(region));
  rebuild(marks, drawn, () => drawn.map((region) => placed(make("div", { className: region.kind }), region)));
  rebuild(
    targets,
    live.map(({ kind, index }) => [kind, index]),
    () => live.map((region) => regionElement(region, pick)),
  );
  live.forEach((region, i) => placed(/** @type {HTMLElement} */ (targets.children[i]), region));
}

/** @param {HTMLElement} element @param {Region} region */
function placed(element, { x, y, width, height }) {
  Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  return element;
}

/** A layer's feature maps, or with 0 the chosen one enlarged. Their tool listens to it. @param {number} layer */
function mosaic(layer) {
  const what = layer ? `The maps of layer ${layer}` : "The chosen map";
  const ariaLabel = `${what}: point at a place, or move with the arrow keys, and from map to map with Shift`;
  const element = make("div", { tabIndex: 0, role: "application", ariaLabel });
  element.dataset.index = String(layer);
  return element;
}

/** @param {string} kind @param {number} index @param {(index: number) => void} pick */
function choice(kind, index, pick) {
  const ariaLabel = kind === "unit" ? `Look at unit ${index}` : `Test image ${index}`;
  // A keyboard reaches the units through the Explore menu, instead of through hundreds of stops.
  return button("", () => pick(index), { value: String(index), ariaLabel, tabIndex: kind === "unit" ? -1 : 0 });
}

/** An area that moves the viewer's point, which every plane shares. Its y grows upwards. */
function plane() {
  const element = make("div", { tabIndex: 0, role: "application", ariaLabel: "A plane: point at it, or move with the arrow keys" });
  element.onpointerdown = element.onpointermove = (event) => {
    const [x, down] = placeIn(event, element);
    app.look({ x, y: inUnit(1 - down) });
  };
  element.onkeydown = (event) => {
    if (!ARROWS[event.key]) return;
    const [right, down] = ARROWS[event.key];
    event.preventDefault();
    app.look({ x: inUnit(app.view.x + right / 25), y: inUnit(app.view.y - down / 25) });
  };
  return element;
}

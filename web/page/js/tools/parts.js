// What the tools are put together from.

import { app } from "../app.js";
import { inColourOf, make, setText } from "../dom.js";
import { newFigure } from "../figure.js";

/** @import { Query } from "../types.js" */

/**
 * @typedef {object} Tool
 * @property {HTMLElement[]} elements
 * @property {() => void} [update]
 */

/** A column for each run. @param {(run: number) => HTMLElement[]} fill */
export function columns(fill) {
  const column = (/** @type {number} */ run) =>
    inColourOf(make("section", { className: "column" }, make("h3"), make("div", {}, ...fill(run))), run);
  return make("div", { className: "columns" }, ...app.state.runs.map((_, run) => column(run)));
}

/** A figure of one run, which asks for nothing once that run has gone. @param {number} run @param {() => Query} query */
export function runFigure(run, query) {
  const figure = newFigure(() => (run < app.state.runs.length ? { ...query(), run } : undefined));
  figure.className = query().name;
  return figure;
}

/** The figure's text alternative, for everyone to read. @param {ReturnType<typeof newFigure>} figure */
export function wordsOf(figure) {
  const words = make("p", { className: "words", ariaHidden: "true" });
  figure.onframe = ({ alt }) => setText(words, alt);
  return words;
}

/** A strip of test images to choose from. @param {string} label @param {"image" | "to"} choice */
export function gallery(label, choice) {
  const figure = Object.assign(
    newFigure(() => ({ name: "gallery" })),
    { choice },
  );
  return make("div", { className: "gallery", role: "group", ariaLabel: label }, make("span", {}, label), figure);
}

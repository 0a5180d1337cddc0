// Present mode: large type, and one or two figures at a time.

import { app, CARDS } from "./app.js";
import { find } from "./dom.js";
import { Lesson } from "./lesson.js";

/** The slide's number is kept under this name for as long as the tab presents, so that a reload carries on. */
const KEY = "slide";

/** The network, then the main figures, then each of the others that the runs have. */
function slides() {
  const first = [["network", "formulas"], ["triples", "loss"], ["filters"]];
  const others = app.catalogue.figures.filter(({ name, card }) => CARDS.includes(card) && app.hasFigure(name));
  return [...first, ...others.filter(({ name }) => !first.flat().includes(name)).map(({ name }) => [name])];
}

/** @param {number} direction */
export function turn(direction) {
  app.look({ adjusting: false });
  const lesson = find(document, "ae-lesson", Lesson);
  if (app.state.lesson) return void (direction > 0 ? lesson.next() : lesson.back());
  const slide = (Number(sessionStorage.getItem(KEY)) + direction + slides().length) % slides().length;
  sessionStorage.setItem(KEY, String(slide));
  app.point(slides()[slide]);
}

/** @param {boolean} presenting */
export function present(presenting, slide = 1) {
  if (presenting) sessionStorage.setItem(KEY, String(slide));
  else sessionStorage.removeItem(KEY);
  app.look({ presenting, adjusting: false });
  if (!app.state.lesson && !app.view.tool) app.point((presenting && slides()[slide]) || []);
  // Keys must reach the page, and not the button that was just pressed.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

export function resumePresenting() {
  const slide = sessionStorage.getItem(KEY);
  if (slide !== null) present(true, Number(slide));
}

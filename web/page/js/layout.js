// Which cards are in view, and how they are arranged. It goes by what the cards show, so it runs after their updates.

import { app } from "./app.js";
import { find } from "./dom.js";
import { unveiled } from "./veil.js";

const main = find(document, "main", HTMLElement);

/** The names of the cards that have something to show, and match a selector. @param {string} selector */
const cards = (selector) => [...main.querySelectorAll(`${selector}[card]:not([hidden])`)].map((card) => card.getAttribute("card") ?? "");

export function arrange() {
  const shown = inView();
  for (const card of main.querySelectorAll("[card]")) card.classList.toggle("away", !shown.includes(card.getAttribute("card") ?? ""));
  for (const pair of main.querySelectorAll(".pair")) pair.classList.toggle("away", !pair.querySelector("[card]:not(.away)"));
  if (main.dataset.layout !== layout()) main.dataset.layout = layout();
  main.classList.toggle("pointing", cards(".lit").length > 0);
  main.classList.toggle("pointing-low", cards(".bottom > .lit").length > 0);
  main.classList.toggle("roomy", cards(".roomy").length > 0);
  main.classList.toggle("short-inside", app.hasFigure("hierarchy") && app.state.runs.every(({ widths }) => widths.length <= 3));
  main.classList.toggle("with-pairs", cards(".pair > :not(.away)").length > 0);
  document.body.classList.toggle("present", app.view.presenting);
  document.body.classList.toggle("in-lesson", Boolean(app.state.lesson));
}

function inView() {
  const { presenting, adjusting } = app.view;
  if (cards("").includes("tool") && !(presenting && adjusting)) return ["tool"];
  if (!presenting) return cards("");
  const cardOf = (/** @type {string} */ name) => app.catalogue.figures.find((kind) => kind.name === name)?.card ?? name;
  const chosen = (unveiled()?.map(cardOf) ?? cards(".lit")).filter((card) => cards("").includes(card));
  if (chosen.length === 0) return app.state.lesson ? ["images"] : ["images", "errors"];
  // Beside the settings there is always a picture of the noisy input and what comes of it.
  return adjusting && !chosen.includes("network") ? [...chosen, "images"] : chosen;
}

function layout() {
  if (app.view.presenting) return "present";
  if (cards("").includes("tool")) return "tool";
  if (cards(".bottom > .lit").length > 0 && cards(".middle > .lit").length === 0) return "lower";
  return cards("").includes("inside") ? "four" : "three";
}

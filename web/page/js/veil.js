// A lesson's step may ask about networks that are trained already. Until the prediction is made, its figures must not
// show the answer, and nor must any other that the student has not been shown: an error is on several of them.

import { app, CARDS } from "./app.js";

/** @import { Step } from "./types.js" */

/** No network has a part in these. */
const INPUTS = ["clean", "noisy"];

/** Whether a name in a step's `show` is in view without being asked for, which a tool is not. @param {string} name */
const isInView = (name) => name === "network" || app.catalogue.figures.some((kind) => kind.name === name && CARDS.includes(kind.card));

/**
 * What may be seen during a step's prediction: that which the step before has shown. Undefined stands for everything.
 * @param {Step} step
 * @param {Step} [before]
 */
export function unveiledIn({ question, options, view }, before) {
  if ((!question && options.length === 0) || !view.show.some(isInView)) return undefined;
  const looksDifferent = /** @type {const} */ (["run", "layer", "decoder"]).some((option) => view[option] !== before?.view[option]);
  return (before?.view.show ?? []).filter((name) => isInView(name) && !(looksDifferent && view.show.includes(name)));
}

/** Untrained networks give nothing away, and in Present the settings take the question's place. */
export const unveiled = () => (app.state.step > 0 && !(app.view.presenting && app.view.adjusting) ? app.view.unveiled : undefined);

/** @param {string} name a figure's */
export function isVeiled(name) {
  const card = app.catalogue.figures.find((kind) => kind.name === name)?.card;
  const shownAs = card === "network" && !INPUTS.includes(name) ? card : name;
  return unveiled()?.includes(shownAs) === false && isInView(shownAs);
}

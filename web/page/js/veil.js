// A lesson's step may ask about networks that are trained already. Until the prediction is made, its figures must not
// show the answer, and nor must any other that the student has not been shown: an error is on several of them.

import { app, CARDS } from "./app.js";

/** @import { Step } from "./types.js" */

/**
 * @typedef {object} Veil
 * @property {string[]} seen what the step before has shown, which stays in view
 * @property {string[]} coming what this step will show
 */

/** @param {Step} step @param {Step} [before] @returns {Veil | undefined} */
export function veilFor({ question, options, view }, before) {
  if (!question && options.length === 0) return undefined;
  const looksDifferent = /** @type {const} */ (["run", "layer", "decoder"]).some((option) => view[option] !== before?.view[option]);
  return { seen: before?.view.show.filter((name) => !looksDifferent || !view.show.includes(name)) ?? [], coming: view.show };
}

/** Untrained networks give nothing away. */
export const currentVeil = () => (app.state.step > 0 ? app.view.veil : undefined);

/** The network and the tools are veiled only if the step will show them. @param {string} name a figure's */
export function isVeiled(name) {
  const veil = currentVeil();
  const card = veil && app.catalogue.figures.find((figure) => figure.name === name)?.card;
  if (!veil || !card) return false;
  return CARDS.includes(card) ? !veil.seen.includes(name) : veil.coming.includes(card) && !veil.seen.includes(card);
}

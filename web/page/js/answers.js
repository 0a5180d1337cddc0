// A student's predictions and notes. Each is kept in the browser until the session has it, so that neither an outage nor
// a reload loses it, and so that all of a visitor's tabs show the same text.

import { app } from "./app.js";
import { isTemporary, Unreachable } from "./errors.js";

/** @import { Answer, LessonState } from "./types.js" */

/**
 * @typedef {object} Edit
 * @property {string} session
 * @property {string} lesson
 * @property {number} step
 * @property {"prediction" | "note"} part
 * @property {string} text
 * @property {number} [saved] the revision of the session that has it
 */

const KEY = "autoencoder-playground answers";

/** @returns {Edit[]} the oldest first */
const load = () => JSON.parse(localStorage.getItem(KEY) ?? "[]");

/** @param {Edit[]} edits */
const store = (edits) => (edits.length > 0 ? localStorage.setItem(KEY, JSON.stringify(edits)) : localStorage.removeItem(KEY));

/** @param {Edit} edit */
const placeOf = ({ session, lesson, step, part }) => `${session} ${lesson} ${step} ${part}`;

/** @param {Edit} edit */
const allBut = (edit) => load().filter((other) => placeOf(other) !== placeOf(edit));

/** The edits to the open lesson that this tab's state does not hold yet. */
function ahead() {
  const { id, owner, lesson, revision } = app.state;
  return load().filter((edit) => owner && edit.session === id && edit.lesson === lesson?.name && (edit.saved ?? Infinity) > revision);
}

export const unsent = () => ahead().filter(({ saved }) => !saved);

/** The newest answer to the open step. @param {LessonState} lesson @returns {Answer} */
export function answerOf({ step, answers }) {
  const edits = ahead().filter((edit) => edit.step === step);
  return { ...answers[step], ...Object.fromEntries(edits.map(({ part, text }) => [part, text])) };
}

/** @param {LessonState} lesson @param {Edit["part"]} part @param {string} text */
export function writeAnswer({ name, step }, part, text) {
  const edit = { session: app.state.id, lesson: name, step, part, text };
  store([...allBut(edit), edit]);
  if (app.online) sendAnswers();
  app.look({});
}

/** Puts what is unsent ahead of any later command. */
export function sendAnswers() {
  for (const edit of unsent()) void send(placeOf(edit));
}

/** @param {string} place */
async function send(place) {
  /** @type {Edit | undefined} as it stood when its turn came */
  let sent;
  const command = () => {
    sent = unsent().find((edit) => placeOf(edit) === place);
    return sent && { type: "answer", step: sent.step, answer: { [sent.part]: sent.text } };
  };
  /** @param {unknown} error */
  const failed = (error) => {
    if (sent && !isTemporary(error)) store(allBut(sent));
    if (!(error instanceof Unreachable)) app.complain(error, `The ${sent?.part} was not saved`);
  };
  if (!(await app.send(command, place, failed)) || !sent) return;
  // Text that has changed meanwhile goes again, even if another tab has sent it: this may have come later.
  const saved = (/** @type {Edit} */ edit) => (edit.text === sent?.text ? app.state.revision : undefined);
  store(load().map((edit) => (placeOf(edit) === place ? { ...edit, saved: saved(edit) } : edit)));
  if (unsent().some((edit) => placeOf(edit) === place)) void send(place);
}

addEventListener("storage", ({ key }) => key === KEY && app.state.id && app.look({}));
addEventListener("pagehide", () => store(load().filter(({ saved }) => !saved)));

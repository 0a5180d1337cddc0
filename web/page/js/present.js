// Present mode: large type, one or two figures at a time, and keys that a clicker can send.

import { app, CARDS } from "./app.js";
import { find } from "./dom.js";
import { Lesson } from "./lesson.js";
import { openMenu } from "./menu.js";
import { playOrPause, stepOnce } from "./play.js";

let slide = 0;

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
  slide = (slide + direction + slides().length) % slides().length;
  app.point(slides()[slide]);
}

/** @param {boolean} presenting */
export function present(presenting) {
  document.body.classList.toggle("present", presenting);
  if (!app.state.lesson && !app.view.tool) app.point(presenting ? slides()[(slide = 1)] : []);
  app.look({ presenting, adjusting: false });
  // Keys must reach the page, and not the button that was just pressed.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

const play = () => app.state.owner && playOrPause();
const step = () => app.state.owner && stepOnce();

/** A clicker's four buttons send Page Down, Page Up, a full stop or B, and F5. @type {Record<string, () => unknown>} */
const KEYS = {
  ...Object.fromEntries(["PageDown", "ArrowRight"].map((key) => [key, () => turn(1)])),
  ...Object.fromEntries(["PageUp", "ArrowLeft"].map((key) => [key, () => turn(-1)])),
  ...Object.fromEntries([" ", ".", "b"].map((key) => [key, play])),
  ...Object.fromEntries(["F5", "s"].map((key) => [key, step])),
  Escape: () => present(false),
};

/** The elements that have their own use for a key. @param {string} key */
function usersOf(key) {
  if (key === " ") return ":not(body, [type=range])";
  return `textarea, select, input:not([type=checkbox]${key.startsWith("Arrow") ? "" : ", [type=range]"})`;
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const { key, target, defaultPrevented, ctrlKey, metaKey, altKey } = event;
  const typing = target instanceof Element && target.matches(usersOf(key));
  const taken = defaultPrevented || ctrlKey || metaKey || altKey || document.querySelector("dialog[open]") || openMenu();
  if (taken || (typing && !key.startsWith("Page")) || !KEYS[key] || (!app.view.presenting && key !== " ")) return;
  event.preventDefault();
  KEYS[key]();
}

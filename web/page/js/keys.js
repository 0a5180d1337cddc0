// Space, and in Present the keys that a clicker can send.

import { app } from "./app.js";
import { openMenu } from "./menu.js";
import { playOrPause, stepOnce } from "./play.js";
import { present, turn } from "./present.js";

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

/**
 * A clicker's F5 button is made to start and end a slide show, so it sends F5 and Escape in turn. Both are F5 here.
 * The clicker does not know of a reload, so whose turn it is outlives one.
 * @param {KeyboardEvent} event
 */
function keyOf({ key, repeat }) {
  if (!app.view.presenting || repeat || !["F5", "Escape"].includes(key)) return key;
  const afterF5 = sessionStorage.getItem("last key") === "F5";
  sessionStorage.setItem("last key", key);
  return afterF5 ? "F5" : key;
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const { target, repeat, defaultPrevented, ctrlKey, metaKey, altKey } = event;
  if (ctrlKey || metaKey || altKey) return;
  const key = keyOf(event);
  const isOn = (/** @type {string} */ selector) => target instanceof Element && target.matches(selector);
  if (repeat && key === "Enter" && isOn("ae-lesson button, .slides button")) event.preventDefault();
  const typing = isOn(usersOf(key)) && !key.startsWith("Page") && key !== "F5";
  const taken = defaultPrevented || document.querySelector("dialog[open]") || openMenu();
  if (taken || typing || !KEYS[key] || (!app.view.presenting && key !== " ")) return;
  event.preventDefault();
  if (!repeat || KEYS[key] === step) KEYS[key](); // only stepping goes on while its key is held
}

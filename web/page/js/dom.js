import { reflectAria } from "./aria.js";

reflectAria();

/**
 * Makes an element. Children that are strings stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} text
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Partial<Omit<HTMLButtonElement, "style">>} [properties]
 */
export function button(text, onclick, properties = {}) {
  return make("button", { type: "button", onclick, ...properties }, text);
}

/**
 * A button that shows only a symbol.
 * @param {string} icon a class in controls.css
 * @param {string} name
 * @param {() => unknown} onclick
 */
export function iconButton(icon, name, onclick) {
  return button("", onclick, { className: `icon ${icon}`, ariaLabel: name, title: name });
}

/**
 * A button that asks for files.
 * @param {string} text
 * @param {Partial<Omit<HTMLInputElement, "style">>} properties of its input
 * @param {(files: File[]) => unknown} take
 */
export function fileButton(text, properties, take) {
  const input = make("input", { type: "file", hidden: true, name: text, ...properties });
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    input.value = ""; // so that the same file can be chosen again
    if (files.length > 0) take(files);
  };
  return make(
    "span",
    {},
    button(text, () => input.click(), { className: "choose" }),
    input,
  );
}

/**
 * Changes an element's text only if it differs, which spares a layout and keeps a selection.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Makes a canvas show a picture, pixel for pixel.
 * @param {HTMLCanvasElement} canvas
 * @param {ImageBitmap} bitmap which is used up
 */
export function paint(canvas, bitmap) {
  const { width, height } = bitmap;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  bitmap.close();
}

/** @type {WeakMap<Element, string>} */
const builtFrom = new WeakMap();

/**
 * Rebuilds an element's children, but only when what they are made from has changed.
 * @param {Element} element
 * @param {unknown} source
 * @param {() => (Node | string)[]} build
 */
export function rebuild(element, source, build) {
  const key = JSON.stringify(source);
  if (builtFrom.get(element) === key) return;
  builtFrom.set(element, key);
  const focused = [...element.querySelectorAll("*")].findIndex((child) => child === document.activeElement);
  element.replaceChildren(...build());
  const successor = element.querySelectorAll("*")[focused];
  if (successor instanceof HTMLElement) successor.focus();
}

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(parent, selector, type) {
  const element = parent.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * Gives an element, and all inside it, a run's colour.
 * @template {HTMLElement} T
 * @param {T} element
 * @param {number} run
 */
export function inColourOf(element, run) {
  element.style.setProperty("--run", `var(--run-${run})`);
  return element;
}

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

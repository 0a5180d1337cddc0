// The inputs that settings are made of. Each is told its value, and reports what the visitor chooses.

import { app } from "./app.js";
import { button, iconButton, make, rebuild, same } from "./dom.js";
import { capitalised } from "./words.js";

/** @import { Setting, Value } from "./types.js" */

/**
 * @typedef {object} Widget
 * @property {HTMLElement[]} elements
 * @property {(value: Value) => void} show
 */

/** @typedef {(setting: Setting, write: (value: Value) => void) => Widget} WidgetMaker */

/** @param {Setting} setting @param {number} value */
const allowed = ({ min, max, kind }, value) => Math.min(max, Math.max(min, kind === "number" ? value : Math.round(value)));

/** @type {WidgetMaker} */
export function chips({ choices = [], label }, write) {
  const buttons = choices.map((choice) => button(capitalised(choice.label), () => write(choice.value)));
  return {
    elements: [make("div", { className: "chips", role: "group", ariaLabel: label }, ...buttons)],
    show: (value) => buttons.forEach((chip, i) => (chip.ariaPressed = String(choices[i].value === value))),
  };
}

/** @type {WidgetMaker} */
function dropdown({ choices = [], unset, live, label }, write) {
  const options = unset && !live ? [{ value: null, label: unset }, ...choices] : choices;
  const select = make("select", { ariaLabel: label, onchange: () => write(options[select.selectedIndex].value) });
  select.append(...options.map((option) => new Option(option.label)));
  return { elements: [select], show: (value) => (select.selectedIndex = options.findIndex((option) => option.value === value)) };
}

/** A box for any value, and a slider for the usual ones. @type {WidgetMaker} */
function numeric(setting, write) {
  const { label, live, unset, min, max } = setting;
  /** @type {(number | null)[]} */
  const stops = [...(setting.stops ?? []), ...(unset && !live ? [null] : [])];
  const box = make("input", {
    type: "number",
    ariaLabel: label,
    placeholder: unset ?? "",
    min: String(min),
    max: String(max),
    step: "any",
  });
  const slider = make("input", { type: "range", ariaLabel: `${label} slider`, max: String(stops.length - 1) });
  /** @type {Value} */
  let current = null;
  const show = (/** @type {Value} */ value) => {
    const distances = stops.map((stop) => (stop === value ? -1 : Math.abs((stop ?? Infinity) - Number(value))));
    box.value = String((current = value) ?? "");
    slider.value = String(distances.indexOf(Math.min(...distances)));
    slider.ariaValueText = String(value ?? unset);
  };
  box.onchange = () => {
    show(box.value === "" ? (stops.includes(null) ? null : current) : allowed(setting, box.valueAsNumber));
    write(current);
  };
  slider.oninput = () => {
    show(stops[slider.valueAsNumber]);
    if (live) write(current);
  };
  // A setting that restarts waits until the slider is let go.
  if (!live) slider.onchange = () => write(current);
  return { elements: setting.stops ? [box, slider] : [box], show };
}

/** The layer editor: a box for each of the encoder's widths. @type {WidgetMaker} */
function widths(setting, write) {
  const row = make("div", { className: "widths" });
  /** @type {number[]} */
  let layers = [];
  const show = (/** @type {Value} */ value) => {
    layers = /** @type {number[]} */ (value);
    rebuild(row, layers.length, build);
    row.querySelectorAll("input").forEach((box, l) => (box.valueAsNumber = layers[l]));
  };
  const change = (/** @type {number[]} */ value) => {
    show(value);
    write(value);
  };
  const build = () => {
    const boxes = layers.map((_, l) => {
      const ariaLabel = l === layers.length - 1 ? "Code size" : `Width of layer ${l + 1}`;
      const box = make("input", { type: "number", ariaLabel, title: ariaLabel, min: "1", max: String(setting.max) });
      box.onchange = () => change(layers.map((width, i) => (i === l && box.value !== "" ? allowed(setting, box.valueAsNumber) : width)));
      const remove = iconButton("close", `Remove layer ${l + 1}`, () => change(layers.filter((_, i) => i !== l)));
      return make("span", {}, box, ...(layers.length > 1 ? [remove] : []));
    });
    const wider = () => Math.max(layers[0], Math.min(512, Math.max(64, 2 * layers[0])));
    const add = button("+ Layer", () => change([wider(), ...layers]), { disabled: layers.length >= app.catalogue.limits.layers });
    return [...boxes, add];
  };
  // The answer to one width must not wipe out the next as it is typed.
  return { elements: [row], show: (value) => same(value, layers) || show(value) };
}

/** @type {WidgetMaker} */
function text({ label, unset = "", max }, write) {
  const box = make("input", {
    type: "text",
    ariaLabel: label,
    placeholder: unset,
    maxLength: max,
    onchange: () => write(box.value.trim() || null),
  });
  return { elements: [box], show: (value) => (box.value = String(value ?? "")) };
}

/** @type {Record<Setting["kind"], WidgetMaker>} */
export const widgets = { choice: dropdown, switch: dropdown, number: numeric, whole: numeric, widths, text };

/** A value in words. @param {Setting} setting @param {Value} value */
export function inWords({ choices, unset }, value) {
  return choices?.find((choice) => same(choice.value, value))?.label ?? (Array.isArray(value) ? value.join("-") : String(value ?? unset));
}

// The inputs that settings are made of. Each is told its value, and reports what the visitor chooses.

import { app } from "./app.js";
import { button, iconButton, make, rebuild, same } from "./dom.js";
import { capitalised } from "./words.js";

/** @import { Setting, Value } from "./types.js" */

/**
 * @typedef {object} Widget
 * @property {HTMLElement[]} elements
 * @property {(value: Value) => void} show
 * @property {() => void} [refresh] for what it shows of other settings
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
export function checkbox({ label, help }, write) {
  const box = make("input", { type: "checkbox", onchange: () => write(box.checked) });
  return { elements: [make("label", { className: "check", title: help }, box, label)], show: (value) => (box.checked = Boolean(value)) };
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
  const dense = setting.name === "layers";
  const row = make("div", { className: "widths" });
  /** @type {number[]} */
  let layers = [];
  const fewest = () => (dense && !app.state.runs.every(({ settings }) => String(settings.conv)) ? 1 : 0);
  const show = (/** @type {Value} */ value) => {
    layers = /** @type {number[]} */ (value);
    rebuild(row, [layers.length, fewest()], build);
    row.querySelectorAll("input").forEach((box, l) => (box.valueAsNumber = layers[l]));
  };
  const change = (/** @type {number[]} */ value) => {
    show(value);
    write(value);
  };
  const build = () => {
    const boxes = layers.map((_, l) => {
      const ariaLabel = !dense ? `Channels of convolution ${l + 1}` : l === layers.length - 1 ? "Code size" : `Width of layer ${l + 1}`;
      const box = make("input", { type: "number", ariaLabel, title: ariaLabel, min: "1", max: String(setting.max) });
      box.onchange = () => change(layers.map((width, i) => (i === l && box.value !== "" ? allowed(setting, box.valueAsNumber) : width)));
      const remove = iconButton("close", `Remove ${dense ? "layer" : "convolution"} ${l + 1}`, () =>
        change(layers.filter((_, i) => i !== l)),
      );
      return make("span", {}, box, ...(layers.length > fewest() ? [remove] : []));
    });
    const wider = () => [layers.length > 0 ? Math.max(layers[0], Math.min(512, Math.max(64, 2 * layers[0]))) : 32, ...layers];
    const deeper = () => [...layers, Math.min(64, 2 * (layers.at(-1) ?? 8))];
    const disabled = layers.length >= app.catalogue.limits.layers;
    const add = button(dense ? "+ Layer" : "+ Convolution", () => change(dense ? wider() : deeper()), { disabled });
    return [...boxes, add];
  };
  // The answer to one width must not wipe out the next as it is typed.
  return {
    elements: [row],
    show: (value) => same(value, layers) || show(value),
    refresh: () => row.matches(":focus-within") || show(layers),
  };
}

/** A menu for each convolution. @type {WidgetMaker} */
function strides(_, write) {
  const row = make("div", { className: "widths" });
  const menus = () => [...row.querySelectorAll("select")];
  const onchange = () => write(menus().map((menu) => Number(menu.value)));
  const menu = (/** @type {number} */ l) =>
    make("select", { ariaLabel: `Stride of convolution ${l + 1}`, onchange }, new Option("1"), new Option("2"));
  const show = (/** @type {Value} */ value) => {
    const all = /** @type {number[]} */ (value);
    rebuild(row, all.length, () => all.map((_, l) => menu(l)));
    menus().forEach((select, l) => (select.value = String(all[l])));
  };
  return { elements: [row], show };
}

/** @type {WidgetMaker} */
const list = (setting, write) => (setting.name === "strides" ? strides : widths)(setting, write);

/** A chip for each of the data's classes, of which one at least stays on. @type {WidgetMaker} */
function names({ label }, write) {
  const row = make("div", { className: "chips", role: "group", ariaLabel: label });
  /** @type {string[] | null} */
  let chosen = null;
  const isOn = (/** @type {string} */ name) => chosen?.includes(name) ?? true;
  const show = (/** @type {Value} */ value) => {
    const all = app.state.data.classes;
    chosen = /** @type {string[] | null} */ (value);
    rebuild(row, all, () => all.map((name) => button(name, () => toggle(name))));
    all.forEach((name, i) => (row.children[i].ariaPressed = String(isOn(name))));
  };
  const toggle = (/** @type {string} */ name) => {
    const next = app.state.data.classes.filter((other) => isOn(other) !== (other === name));
    if (next.length === 0) return;
    show(next.length < app.state.data.classes.length ? next : null);
    write(chosen);
  };
  return { elements: [row], show, refresh: () => show(chosen) };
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
export const widgets = { choice: dropdown, switch: dropdown, number: numeric, whole: numeric, widths: list, names, text };

/** A value in words. @param {Setting} setting @param {Value} value */
export function inWords({ choices, unset }, value) {
  return choices?.find((choice) => same(choice.value, value))?.label ?? (Array.isArray(value) ? value.join("-") : String(value ?? unset));
}

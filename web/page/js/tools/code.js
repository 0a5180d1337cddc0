// The three tools that look inside one image's code.

import { app } from "../app.js";
import { button, make, rebuild, setText } from "../dom.js";
import { newFigure } from "../figure.js";
import { columns, gallery, runFigure } from "./parts.js";

/** @import { Tool } from "./parts.js" */

const AT_A_TIME = 32; // as many sliders as the server describes in a frame

/** @param {number} run */
const codeSize = (run) => app.state.runs[run].code;

/** @returns {Tool} */
export function sliders() {
  /** @type {Record<number, number>[]} the values set by hand, by run and unit */
  const set = app.state.runs.map(() => ({}));
  const first = app.state.runs.map(() => 0);
  const query = (/** @type {number} */ run) => ({
    name: "sliders",
    image: app.view.image,
    unit: first[run],
    set: JSON.stringify(set[run]),
  });

  /** @param {number} run @param {number} unit */
  function slider(run, unit) {
    const input = make("input", { type: "range", ariaLabel: `Unit ${unit}`, step: "any" });
    input.oninput = () => {
      set[run][unit] = Number(input.valueAsNumber.toPrecision(4));
      app.look({});
    };
    return make("label", {}, make("span", {}, String(unit)), input, make("output", { ariaLive: "off" }));
  }

  /** @param {number} run */
  function column(run) {
    const figure = runFigure(run, () => query(run));
    if (!app.state.runs[run].figures.includes("sliders")) return [figure]; // which says why
    const list = make("div", { className: "units" });
    figure.onframe = ({ data }) => {
      const units = /** @type {{ unit: number, value?: number, low?: number, high?: number }[]} */ (data ?? []);
      rebuild(list, [units[0]?.unit, units.length], () => units.map(({ unit }) => slider(run, unit)));
      list.querySelectorAll("input").forEach((input, i) => {
        const { unit, value = 0, low = 0, high = 0 } = units[i];
        const shown = set[run][unit] ?? value;
        if (!input.matches(":active")) Object.assign(input, { min: low, max: high > low ? high : low + 1, value: shown });
        input.classList.toggle("moved", unit in set[run]);
        if (input.nextElementSibling) setText(input.nextElementSibling, shown.toFixed(2));
      });
    };
    const page = make("select", { ariaLabel: "Which units", hidden: codeSize(run) <= AT_A_TIME });
    for (let unit = 0; unit < codeSize(run); unit += AT_A_TIME)
      page.append(new Option(`${unit}–${Math.min(unit + AT_A_TIME, codeSize(run)) - 1}`));
    page.onchange = () => {
      first[run] = AT_A_TIME * page.selectedIndex;
      app.look({});
    };
    const restore = button("Put back", () => {
      set[run] = {};
      app.look({});
    });
    return [figure, make("div", { className: "knobs" }, make("div", { className: "line" }, restore, page), list)];
  }

  return { elements: [gallery("Image", "image"), columns(column)] };
}

/** @returns {Tool} */
export function walk() {
  const query = () => ({ name: "walk", image: app.view.image, to: app.view.to });
  return { elements: [gallery("From", "image"), gallery("To", "to"), newFigure(query)] };
}

/** @returns {Tool} */
export function build() {
  const widest = Math.max(...app.state.runs.map(({ widths }) => widths.at(-1) ?? 1));
  const count = make("input", {
    type: "range",
    ariaLabel: "Units so far",
    min: "1",
    max: String(widest),
    value: "1",
    oninput: () => app.look({}),
  });
  const shown = make("output");
  const query = () => ({ name: "buildup", image: app.view.image, unit: count.valueAsNumber - 1 });
  return {
    elements: [gallery("Image", "image"), make("label", { className: "line count" }, "Units so far", count, shown), newFigure(query)],
    update: () => setText(shown, count.value),
  };
}

import { app } from "../app.js";
import { make } from "../dom.js";
import { columns, runFigure, wordsOf } from "./parts.js";

/** @returns {import("./parts.js").Tool} */
export function unit() {
  const inputs = app.state.runs.map((_, run) => {
    const number = make("input", { type: "number", min: "0" });
    number.oninput = () => app.look({ units: { ...app.view.units, [run]: Math.round(number.valueAsNumber) || 0 } });
    return { number, off: make("input", { type: "checkbox", onchange: () => app.look({}) }) };
  });

  /** @param {string} name @param {number} run */
  function query(name, run) {
    const { layer, decoder } = app.view;
    return { name, unit: unitOf(run), layer, ...(name === "unit" ? { off: inputs[run].off.checked } : { decoder }) };
  }

  /** @param {number} run */
  function column(run) {
    const { number, off } = inputs[run];
    const [filter, atWork] = ["filter", "unit"].map((name) => runFigure(run, () => query(name, run)));
    const choice = make(
      "div",
      { className: "line" },
      make("label", {}, "Unit ", number),
      make("label", { className: "check" }, off, "Switch off"),
    );
    return [make("div", { className: "knobs" }, choice, filter, wordsOf(filter), wordsOf(atWork)), atWork];
  }

  return {
    elements: [columns(column)],
    update() {
      inputs.forEach(({ number }, run) => {
        number.max = String(lastUnit(run));
        if (number !== document.activeElement) number.valueAsNumber = unitOf(run);
      });
    },
  };
}

/** @param {number} run */
function lastUnit(run) {
  const layers = app.state.runs[run]?.widths ?? [1];
  return layers[Math.min(app.view.layer, layers.length) - 1] - 1;
}

/** @param {number} run */
const unitOf = (run) => Math.max(0, Math.min(lastUnit(run), app.view.units[run] ?? 0));

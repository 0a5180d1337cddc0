import { app } from "../app.js";
import { make } from "../dom.js";
import { columns, runFigure, wordsOf } from "./parts.js";

/** @returns {import("./parts.js").Tool} */
export function unit() {
  const redraw = () => app.look({});
  const inputs = app.state.runs.map(({ settings }, run) => {
    const max = String(settings.layers[Math.min(app.view.layer, settings.layers.length) - 1] - 1);
    const value = String(run === app.view.run ? Math.min(app.view.unit, Number(max)) : 0);
    return {
      number: make("input", { type: "number", min: "0", max, value, oninput: redraw }),
      off: make("input", { type: "checkbox", onchange: redraw }),
    };
  });

  /** @param {string} name @param {number} run */
  function query(name, run) {
    const { number, off } = inputs[run];
    const unit = Math.max(0, Math.min(Number(number.max), Math.round(number.valueAsNumber) || 0));
    return { name, run, unit, layer: app.view.layer, ...(name === "unit" ? { off: off.checked } : { decoder: app.view.decoder }) };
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

  return { elements: [columns(column)], query: () => query("unit", app.view.run) };
}

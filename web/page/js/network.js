import { app, Part } from "./app.js";
import { find, grouped, inColourOf, make, rebuild, setText } from "./dom.js";

/** @import { Run } from "./types.js" */

/** One test image on its way through one run. index.html holds the stations. */
export class Network extends Part {
  #runs = find(this, "select", HTMLSelectElement);

  build() {
    this.#runs.onchange = () => app.look({ run: this.#runs.selectedIndex });
  }

  update() {
    const { run, state, view } = app;
    const { layer: pretraining, classifies } = run.phase;
    const names = state.runs.map(({ name }) => name);
    rebuild(this.#runs, names, () => names.map((name) => new Option(name)));
    this.#runs.selectedIndex = view.run;
    inColourOf(this, view.run).classList.toggle("classifies", classifies);

    const widths = [state.inputs, ...run.settings.layers];
    const part = (/** @type {string} */ selector) => find(this, selector, HTMLElement);
    const count = (/** @type {number} */ n) => `· ${grouped(n)} ${n === 1 ? "number" : "numbers"}`;
    setText(part(".hint"), hint(run));
    setText(part(".arrow"), classifies || run.settings.test_noise === "none" ? "no noise" : "add noise");
    setText(part("[data-count=input]"), count(state.inputs));
    setText(part("[data-count=code]"), count(widths.at(pretraining || -1) ?? 0));

    const layers = widths.slice(1).map((to, l) => ({ from: widths[l], to, role: role(l + 1, pretraining) }));
    const mirrors = layers.map(({ from, to, role }) => ({ from: to, to: from, role })).reverse();
    const softmax = [{ from: widths.at(-1) ?? 0, to: state.classes, role: "" }];
    for (const [half, shown] of Object.entries({ encoder: layers, decoder: classifies ? softmax : mirrors })) {
      rebuild(part(`[data-half=${half}]`), [shown, widths], () => shown.map((layer) => wedge(layer, Math.max(...widths, state.classes))));
    }
  }
}

/** @param {number} layer from 1 @param {number} pretraining the layer that learns, or 0 for all */
function role(layer, pretraining) {
  if (pretraining === 0) return "";
  if (layer === pretraining) return "learning";
  return layer < pretraining ? "frozen" : "waiting";
}

/** @param {Run} run */
function hint({ phase, settings }) {
  if (phase.classifies) return `The encoder and a softmax learn from ${grouped(Number(settings.labels))} labelled images.`;
  if (app.state.step === 0) return "Nothing is learned yet. The output starts near the mean image because its biases are set to that.";
  if (phase.layer > 0)
    return `Pre-training: layer ${phase.layer} learns to reconstruct ${phase.layer > 1 ? "the codes of the frozen layers below" : "the images"}.`;
  return settings.dataset === "spiral" ? "The spiral's points are images of two pixels." : "Click an image below to follow it.";
}

/**
 * A layer, whose height at each end grows with its width there.
 * @param {{ from: number, to: number, role: string }} layer
 * @param {number} widest
 */
function wedge({ from, to, role }, widest) {
  const inset = (/** @type {number} */ width) => `${40 * (1 - (width / widest) ** 0.35)}%`;
  const title = `${from} → ${to} ${role}`;
  const element = make("div", { className: `layer ${role}`, title }, make("span", {}, `${from} → ${to}`), make("b", {}, role));
  element.style.setProperty("--from", inset(from));
  element.style.setProperty("--to", inset(to));
  return element;
}

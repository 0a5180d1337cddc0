import { app, Part } from "./app.js";
import { toolsOnOffer } from "./corner.js";
import { button, find, inColourOf, make, rebuild, setText } from "./dom.js";
import { Figure } from "./figure.js";
import { closeMenu, menu } from "./menu.js";
import { NOTATIONS } from "./notation.js";
import { counted, grouped } from "./words.js";

/** @import { Phase, Run } from "./types.js" */

/** One test image on its way through one run. index.html holds the stations. */
export class Network extends Part {
  #runs = find(this, "select", HTMLSelectElement);
  /** @type {Phase | undefined} that of the pictures, which may be from the timeline */
  #phase;

  build() {
    this.#runs.onchange = () => app.look({ run: this.#runs.selectedIndex });
    find(this, "[name=code]", Figure).onframe = ({ data }) => {
      this.#phase = /** @type {Phase} */ (data);
      this.update();
    };
    for (const opener of this.querySelectorAll("button[data-opens]"))
      opener.addEventListener("click", () => open(opener.getAttribute("data-opens") ?? ""));
    const offers = () =>
      [...toolsOnOffer(), { title: "Formulas", card: "formulas" }].map(({ title, card }) => button(title, () => open(card)));
    const explore = menu("explore", "Explore", offers);
    explore.querySelector("button")?.append("Explore");
    find(this, "header", HTMLElement).append(explore);
  }

  update() {
    const { run, state, view } = app;
    const phase = (view.step >= 0 && this.#phase) || run.phase;
    const { layer: pretraining, classifies } = phase;
    const names = state.runs.map(({ name }) => name);
    rebuild(this.#runs, names, () => names.map((name) => new Option(name)));
    this.#runs.selectedIndex = view.run;
    inColourOf(this, view.run).classList.toggle("classifies", classifies);

    const widths = [state.inputs, ...run.settings.layers];
    const part = (/** @type {string} */ selector) => find(this, selector, HTMLElement);
    const count = (/** @type {number} */ n) => `· ${counted(n, "number")}`;
    setText(part(".hint"), (part(".hint").title = hint(run.settings, phase)));
    this.classList.toggle("lit", view.lit.includes("network"));
    for (const symbol of /** @type {const} */ (["code", "output"])) {
      rebuild(part(`[data-symbol=${symbol}]`), view.notation, () => [
        make("span", { innerHTML: `<math>${NOTATIONS[view.notation][symbol]}</math>` }),
      ]);
    }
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

/** @param {string} tool */
function open(tool) {
  closeMenu();
  if (tool === "formulas") app.look({ formulas: !app.view.formulas });
  else app.look({ tool: toolsOnOffer().some(({ card }) => card === tool) ? tool : "map" });
  document.querySelector("ae-explore:not([hidden]) button")?.closest("button")?.focus();
}

/** @param {Run["settings"]} settings @param {Phase} phase */
function hint(settings, phase) {
  if (phase.classifies) return `The encoder and a softmax learn from ${counted(Number(settings.labels), "labelled image")}.`;
  if (app.state.step === 0 || app.view.step === 0) return "Nothing is learned yet: the output's biases start at the mean image.";
  if (phase.layer > 0)
    return `Pre-training: layer ${phase.layer} learns to reconstruct ${phase.layer > 1 ? "the codes of the frozen layers below" : "the images"}.`;
  return settings.dataset === "spiral"
    ? "The spiral's points are images of two pixels."
    : "Click an image below to follow it, or a picture here to explore.";
}

/**
 * A layer, whose height at each end grows with its width there.
 * @param {{ from: number, to: number, role: string }} layer
 * @param {number} widest
 */
function wedge({ from, to, role }, widest) {
  const inset = (/** @type {number} */ width) => `${40 * (1 - (width / widest) ** 0.35)}%`;
  const sizes = `${grouped(from)} → ${grouped(to)}`;
  const element = make("div", { className: `layer ${role}`, title: `${sizes} ${role}` }, make("span", {}, sizes), make("b", {}, role));
  element.style.setProperty("--from", inset(from));
  element.style.setProperty("--to", inset(to));
  return element;
}

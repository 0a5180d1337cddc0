import { app, Part } from "./app.js";
import { Compare } from "./compare.js";
import { Control } from "./control.js";
import { button, find, make, setText } from "./dom.js";
import { Noise } from "./noise.js";
import { chooseImages } from "./own-images.js";
import { chips, inWords } from "./widgets.js";
import { capitalised, counted } from "./words.js";

/** A setting's value in words, unless the runs differ in it. @param {string} name */
const shared = (name) => (app.differs(name) ? "" : inWords(app.setting(name), app.value(name)));

/** @param {string} name @param {string} whenOn */
const onOrOff = (name, whenOn) => (app.state.runs.some(({ settings }) => settings[name]) ? whenOn : "");

/** @param {...string} words */
const listed = (...words) => words.filter(Boolean).join(", ");

/** The groups that unfold, each with the words that sum it up while it is folded. */
const FOLDED = {
  images: () => `${app.state.data.width} × ${app.state.data.height}, ${app.state.data.colour ? "colour" : "grey"}`,
  network: () =>
    listed(
      shared("conv") && `conv ${shared("conv")}`,
      shared("layers"),
      shared("skips") && onOrOff("skips", "skips"),
      onOrOff("variational", "variational"),
      shared("tied"),
      shared("hidden"),
    ),
  sparsity: () =>
    listed(onOrOff("beta", "KL on"), onOrOff("l1", "L1 on"), onOrOff("topk", "top-k on"), onOrOff("decay", "decay on")) || "off",
  stacking: () => listed(onOrOff("pretrain", "pre-trained"), onOrOff("labels", "labels")) || "off",
  training: () =>
    listed(
      shared("optimizer"),
      counted(Number(app.value("epochs")), "epoch"),
      onOrOff("classes", "some classes"),
      Number(app.value("repeats")) > 1 ? `${shared("repeats")} seeds` : "",
    ),
};

/** Every setting. A few are in view, and the rest unfold. */
export class Settings extends Part {
  #all = make("fieldset");
  #own = button("", () => chooseImages(), { title: "Train on your own images" });
  /** @type {[HTMLElement, () => string][]} */
  #summaries = [];

  build() {
    const controls = (/** @type {string} */ group) =>
      app.catalogue.settings
        .filter((s) => s.group === group)
        .map(({ name }) => new Control(name, name === "dataset" ? { widget: chips } : {}));
    this.#all.append(make("section", {}, ...controls("data")), new Noise(), new Compare());
    for (const [group, sumUp] of Object.entries(FOLDED)) {
      const summary = make("span");
      this.#summaries.push([summary, sumUp]);
      this.#all.append(
        make("details", { className: group }, make("summary", {}, make("b", {}, capitalised(group)), summary), ...controls(group)),
      );
    }
    this.append(this.#all);
    find(this, "[data-setting=dataset] .chips", HTMLElement).append(this.#own);
  }

  update() {
    const { own, label } = app.state.data;
    setText(this.#own, own ? label : "Your own…");
    this.#own.ariaPressed = String(own);
    find(this, "details.images", HTMLElement).hidden = !own;
    this.#all.disabled = !app.state.owner;
    for (const [summary, sumUp] of this.#summaries) setText(summary, sumUp());
  }
}

import { app, Part } from "./app.js";
import { Compare } from "./compare.js";
import { Control } from "./control.js";
import { button, make, setText } from "./dom.js";
import { Noise } from "./noise.js";
import { chooseImages } from "./own-images.js";
import { capitalised, chips, inWords } from "./widgets.js";

/** A setting's value in words, unless the runs differ in it. @param {string} name */
const shared = (name) => (app.differs(name) ? "" : inWords(app.setting(name), app.value(name)));

/** @param {string} name @param {string} whenOn */
const onOrOff = (name, whenOn) => (app.state.runs.some(({ settings }) => settings[name]) ? whenOn : "");

/** @param {...string} words */
const listed = (...words) => words.filter(Boolean).join(", ");

/** The built-in data sets, and one more chip for a visitor's own. @type {import("./widgets.js").WidgetMaker} */
function dataChips(setting, write) {
  const [builtIn, own] = [chips(setting, write), button("", () => chooseImages(), { title: "Train on your own images" })];
  builtIn.elements[0].append(own);
  return {
    elements: builtIn.elements,
    show(value) {
      const { data } = app.state;
      builtIn.show(value);
      Object.assign(own, { textContent: data.own ? data.label : "Your own…", ariaPressed: String(data.own) });
    },
  };
}

/** The groups that unfold, each with the words that sum it up while it is folded. */
const FOLDED = {
  network: () => listed(shared("layers"), shared("tied"), shared("hidden")),
  sparsity: () => listed(onOrOff("beta", "penalty on"), onOrOff("decay", "decay on")) || "off",
  stacking: () => listed(onOrOff("pretrain", "pre-trained"), onOrOff("labels", "labels")) || "off",
  training: () => listed(shared("optimizer"), `${shared("epochs")} ${app.value("epochs") === 1 ? "epoch" : "epochs"}`),
};

/** Every setting. A few are in view, and the rest unfold. */
export class Settings extends Part {
  #all = make("fieldset");
  /** @type {[HTMLElement, () => string][]} */
  #summaries = [];

  build() {
    const controls = (/** @type {string} */ group) =>
      app.catalogue.settings
        .filter((s) => s.group === group)
        .map(({ name }) => new Control(name, name === "dataset" ? { widget: dataChips } : {}));
    this.#all.append(make("section", {}, ...controls("data")), new Noise(), new Compare());
    for (const [group, sumUp] of Object.entries(FOLDED)) {
      const summary = make("span");
      this.#summaries.push([summary, sumUp]);
      this.#all.append(make("details", {}, make("summary", {}, make("b", {}, capitalised(group)), summary), ...controls(group)));
    }
    this.append(this.#all);
  }

  update() {
    this.#all.disabled = !app.state.owner;
    for (const [summary, sumUp] of this.#summaries) setText(summary, sumUp());
  }
}

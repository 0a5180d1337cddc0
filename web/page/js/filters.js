import { app, Part } from "./app.js";
import { enlarge, figureTools, lookAtUnit } from "./corner.js";
import { button, inColourOf, make, rebuild, setText } from "./dom.js";
import { newFigure } from "./figure.js";
import { counted, grouped } from "./words.js";

/** Each run's filters, side by side. */
export class Filters extends Part {
  #hint = make("p", { className: "hint" });
  #side = make("select", { ariaLabel: "Whose weights", onchange: () => app.look({ decoder: this.#side.value === "decoder" }) });
  #layer = make("select", { ariaLabel: "Layer", onchange: () => app.look({ layer: Number(this.#layer.value) }) });
  #columns = make("div", { className: "columns" });

  build() {
    this.#side.append(new Option("encoder"), new Option("decoder"));
    const tools = figureTools(() => query(-1));
    this.append(make("header", {}, make("h2", {}, "Filters"), this.#side, this.#layer, this.#hint, tools), this.#columns);
  }

  update() {
    const { runs, inputs } = app.state;
    const inPlane = app.state.data.points;
    const depth = Math.max(...runs.map(({ widths }) => widths.length));
    const layer = Math.min(app.view.layer, depth);
    rebuild(this.#layer, depth, () => Array.from({ length: depth }, (_, l) => new Option(`layer ${l + 1}`, String(l + 1))));
    this.classList.toggle("lit", app.view.lit.includes("filters"));
    this.#side.value = app.view.decoder ? "decoder" : "encoder";
    this.#layer.value = String(layer);
    this.#layer.hidden = depth === 1 || inPlane;
    this.#side.hidden = inPlane || runs.every(({ tied }) => tied);
    setText(this.#hint, hint(inPlane, layer));

    this.#columns.classList.toggle("four", runs.length === 4);
    while (this.#columns.children.length > runs.length) this.#columns.lastChild?.remove();
    while (this.#columns.children.length < runs.length) this.#columns.append(column(this.#columns.children.length));
    this.#columns.querySelectorAll("h3").forEach((heading, index) => {
      const { name, code, diverged } = runs[index];
      const size = diverged ? "diverged" : `${grouped(inputs)} → ${counted(code, "number")}`;
      const showAll = () => enlarge({ ...query(index), ...(inPlane ? {} : { height: 0 }) }, `Filters of ${name}`);
      rebuild(heading, [name, size], () => [
        make("b", { title: name }, name),
        make("span", {}, size),
        button("all", showAll, { ariaLabel: `All the filters of ${name}` }),
      ]);
    });
  }
}

/** @param {boolean} inPlane @param {number} layer */
function hint(inPlane, layer) {
  if (inPlane) return "the line where each first-layer unit switches on";
  if (layer > 1) return "an approximation: the weights multiplied out";
  const whose = app.state.runs.every((_, run) => app.convolves(run)) ? "each kernel's 3×3" : "each unit's";
  return `${whose} weights: ${app.state.data.colour ? "grey is 0" : "red +, blue −"}. Click one.`;
}

/** @param {number} run */
function query(run) {
  const { layer, decoder } = app.view;
  return { name: "filters", run, layer, decoder: decoder && app.state.runs.some(({ tied }) => !tied) };
}

/** @param {number} run */
function column(run) {
  const figure = newFigure(() => (run < app.state.runs.length ? query(run) : undefined));
  figure.onpick = (unit) => lookAtUnit(run, unit);
  return inColourOf(make("section", {}, make("h3"), figure), run);
}

import { app, Part } from "./app.js";
import { toolButtons, toolsOnOffer } from "./corner.js";
import { button, find, inColourOf, make, rebuild, same, setText } from "./dom.js";
import { Figure } from "./figure.js";
import { closeMenu, menu } from "./menu.js";
import { letterOf } from "./notation.js";
import { counted } from "./words.js";

/** @import { Diagram } from "./types.js" */

/** One test image on its way through one run. index.html holds the stations. */
export class Network extends Part {
  #runs = find(this, "select", HTMLSelectElement);

  build() {
    this.#runs.onchange = () => app.look({ run: this.#runs.selectedIndex });
    find(this, "[name=code]", Figure).onframe = ({ data }) => {
      if (!same(data, app.view.diagram)) app.look({ diagram: /** @type {Diagram} */ (data) });
    };
    for (const opener of this.querySelectorAll("button[data-opens]"))
      opener.addEventListener("click", () => open(opener.getAttribute("data-opens") ?? ""));
    const offers = () => [...toolButtons(open), button("Formulas", () => open("formulas"))];
    const explore = menu("explore", "Explore", offers);
    explore.querySelector("button")?.append("Explore");
    find(this, "header", HTMLElement).append(explore);
  }

  update() {
    const { state, view } = app;
    const names = state.runs.map(({ name }) => name);
    rebuild(this.#runs, names, () => names.map((name) => new Option(name)));
    this.#runs.selectedIndex = view.run;
    inColourOf(this, view.run).classList.toggle("lit", view.lit.includes("network"));
    for (const symbol of /** @type {const} */ (["code", "output"]))
      rebuild(this.#part(`[data-symbol=${symbol}]`), view.notation, () => [make("span", { innerHTML: letterOf(symbol, view.notation) })]);
    if (view.diagram) this.#draw(view.diagram);
  }

  /** @param {string} selector */
  #part(selector) {
    return find(this, selector, HTMLElement);
  }

  /** @param {Diagram} diagram */
  #draw({ encoder, head, code, weights, classifies, arrow, hint }) {
    this.classList.toggle("classifies", classifies);
    setText(this.#part(".hint"), (this.#part(".hint").title = hint));
    setText(this.#part(".arrow"), arrow);
    setText(this.#part("[data-count=input]"), `· ${counted(encoder[0].from, "number")}`);
    setText(this.#part("[data-count=code]"), `· ${counted(code, "number")}`);
    setText(this.#part("[data-count=weights]"), classifies ? "" : counted(weights, "weight"));
    const widest = Math.max(...[...encoder, ...head].flatMap(({ from, to }) => [from, to]));
    for (const [half, layers] of Object.entries({ encoder, decoder: head }))
      rebuild(this.#part(`[data-half=${half}]`), [layers, widest], () => layers.map((layer) => wedge(layer, widest)));
  }
}

/** @param {string} tool */
function open(tool) {
  closeMenu();
  if (tool === "formulas") app.look({ formulas: !app.view.formulas });
  else app.look({ tool: toolsOnOffer().some(({ card }) => card === tool) ? tool : "map" });
  document.querySelector("ae-explore:not([hidden]) button")?.closest("button")?.focus();
}

/**
 * A layer, whose height at each end grows with its width there.
 * @param {Diagram["encoder"][0]} layer
 * @param {number} widest
 */
function wedge({ from, to, label, role, skip }, widest) {
  const inset = (/** @type {number} */ width) => `${40 * (1 - (width / widest) ** 0.35)}%`;
  const note = skip ? `skip ${skip}` : role;
  const element = make("div", { className: `layer ${role}`, title: `${label} ${note}` }, make("span", {}, label), make("b", {}, note));
  element.style.setProperty("--from", inset(from));
  element.style.setProperty("--to", inset(to));
  return element;
}

import { app, Part } from "./app.js";
import { figureTools } from "./corner.js";
import { button, make, rebuild } from "./dom.js";
import { newFigure } from "./figure.js";

/** @import { Query } from "./types.js" */

/** The figures that the server assigns to one place on the page, as tabs. */
export class Card extends Part {
  #card = this.getAttribute("card") ?? "";
  #tabs = make("div", { className: "tabs" });
  #baselines = make("input", { type: "checkbox", onchange: () => app.look({ baselines: this.#baselines.checked }) });

  build() {
    const header = make("header", {}, this.#tabs);
    if (this.hasAttribute("baselines")) {
      const title = "Show PCA, the Wiener filter, a blur, a median filter and the mean image on the same noise";
      header.append(make("label", { className: "check", title }, this.#baselines, "Baselines"));
    }
    header.append(figureTools(() => this.#query()));
    const figure = newFigure(() => (this.#kinds().length > 0 ? this.#query() : undefined));
    figure.onframe = ({ name, labels = [] }) => this.classList.toggle("in-rows", name === "triples" && labels.length > 0);
    this.append(header, figure);
  }

  #kinds() {
    return app.catalogue.figures.filter(({ card, name }) => card === this.#card && app.hasFigure(name));
  }

  #kind() {
    const kinds = this.#kinds();
    return kinds.find(({ name }) => name === app.view.tabs[this.#card]) ?? kinds[0];
  }

  /** @returns {Query} */
  #query() {
    const { name, of_run } = this.#kind();
    const { run, image, baselines } = app.view;
    const first = app.state.runs.findIndex(({ figures }) => figures.includes(name));
    return of_run ? { name, image, run: app.run.figures.includes(name) ? run : first } : { name, baselines };
  }

  update() {
    const kinds = this.#kinds();
    this.hidden = kinds.length === 0;
    this.classList.toggle("lit", !this.hidden && app.view.lit.includes(this.#card));
    // Six rows of 32 or 64 pixels need a little more room than digits do.
    this.classList.toggle(
      "roomy",
      [1, 2].some((zoom) => zoom * app.state.data.height > 56 && zoom * app.state.data.height <= 64),
    );
    const { runs } = app.state;
    this.style.setProperty("--rows", String(app.view.baselines ? 2 * runs.length + 6 : runs.length + 2));
    this.#baselines.checked = app.view.baselines;
    rebuild(this.#tabs, [kinds, this.#kind()], () =>
      kinds.map((kind) => {
        const choose = () => app.look({ tabs: { ...app.view.tabs, [this.#card]: kind.name } });
        return button(kind.title, choose, { ariaPressed: String(kind === this.#kind()) });
      }),
    );
  }
}

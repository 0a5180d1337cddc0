import { app, Part } from "./app.js";
import { button, iconButton, make, same, setText } from "./dom.js";
import { NOTATIONS, PARTS, typeset } from "./notation.js";

/** @import { Notation } from "./notation.js" */

const INVITATION = "Point at a symbol to find its picture.";

/** The formulas of the run that the network shows. Each symbol lights up its picture. */
export class Formulas extends Part {
  #lines = make("div", { className: "lines" });
  #meaning = make("p", { className: "hint" }, INVITATION);
  #notation = make("select", { ariaLabel: "Notation" });
  #textbooks = make("div", { className: "line" });
  /** @type {unknown} */
  #wanted;

  build() {
    this.#notation.append(...Object.entries(NOTATIONS).map(([name, { label }]) => new Option(label, name)));
    this.#notation.onchange = () => app.look({ notation: /** @type {Notation} */ (this.#notation.value) });
    for (const { kind, note, notation, experiment } of app.catalogue.presets) {
      if (!notation) continue;
      const load = () => {
        app.look({ notation });
        app.notify(note);
        void app.train({ type: "load", experiment });
      };
      this.#textbooks.append(button(kind, load, { title: note }));
    }
    for (const type of ["pointerover", "pointerout", "focusin", "focusout", "click", "keydown"])
      this.#lines.addEventListener(type, (event) => this.#point(event));
    const close = iconButton("close", "Hide the formulas", () => app.look({ formulas: false }));
    this.append(this.#lines, make("footer", {}, this.#meaning, this.#textbooks, this.#notation, close));
  }

  /** @param {Event} event */
  #point(event) {
    const target = !event.type.endsWith("out") && event.target instanceof Element ? event.target.closest("[data-part]") : null;
    // A click scrolls to the picture, which takes the symbol from under the pointer.
    const symbol = target ?? this.#lines.querySelector(":focus");
    const [selector, meaning] = PARTS[symbol?.getAttribute("data-part") ?? ""] ?? [];
    const picture = selector ? document.querySelector(selector) : null;
    document.querySelector(".pointed")?.classList.remove("pointed");
    picture?.classList.add("pointed");
    if (event.type === "click" || Object(event).key === "Enter") picture?.scrollIntoView({ block: "nearest" });
    setText(this.#meaning, symbol ? `This is ${meaning}.` : INVITATION);
  }

  update() {
    const { formulas, notation } = app.view;
    this.hidden = !formulas;
    if (!formulas) return;
    this.#notation.value = notation;
    this.#textbooks.hidden = !app.state.owner;
    void this.#show(app.view.diagram?.formulas ?? [], notation);
  }

  /** @param {string[]} formulas @param {Notation} notation */
  async #show(formulas, notation) {
    const wanted = [formulas, notation, app.online];
    if (same(wanted, this.#wanted)) return;
    this.#wanted = wanted;
    const lines = await typeset(formulas, notation).catch((error) => app.complain(error, "The formulas cannot be shown"));
    if (lines && wanted === this.#wanted) this.#lines.replaceChildren(...lines);
  }
}

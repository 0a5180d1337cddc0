import { app, Part } from "./app.js";
import { figureTools, toolsOnOffer } from "./corner.js";
import { button, make, rebuild, setText } from "./dom.js";
import { build, sliders, walk } from "./tools/code.js";
import { draw } from "./tools/draw.js";
import { map } from "./tools/map.js";
import { step } from "./tools/step.js";
import { unit } from "./tools/unit.js";

/** @import { Tool } from "./tools/parts.js" */

/** By the card that the server gives their figures. @type {Record<string, () => Tool>} */
const TOOLS = { draw, map, sliders, walk, build, unit, step };

/** The open tool, in the place of the other figures. It changes nothing in the session, so any viewer may use it. */
export class Explore extends Part {
  #tabs = make("div", { className: "tabs" });
  #help = make("p", { className: "about" });
  #stage = make("div", { className: "stage" });
  /** @type {Tool | undefined} */
  #tool;

  build() {
    const back = button("← Back", () => app.look({ tool: "" }), { ariaLabel: "Back to the figures" });
    const corner = figureTools(() => this.#tool?.query() ?? { name: "drawing" }, ["download"]);
    this.append(make("header", {}, back, this.#tabs, corner), this.#help, this.#stage);
  }

  update() {
    const offered = toolsOnOffer();
    const open = offered.find(({ card }) => card === app.view.tool);
    this.hidden = !open;
    this.dataset.tool = open?.card ?? "";
    setText(this.#help, open?.help ?? "");
    rebuild(this.#tabs, [offered.length, open?.card], () =>
      offered.map((kind) => button(kind.title, () => app.look({ tool: kind.card }), { ariaPressed: String(kind === open) })),
    );
    const { runs, inputs, showcase } = app.state;
    rebuild(this.#stage, [open?.card, runs.map(({ settings }) => settings.layers), inputs, showcase], () => {
      this.#tool = open && TOOLS[open.card]();
      return this.#tool?.elements ?? [];
    });
    this.#tool?.update?.();
    this.#stage.querySelectorAll(".column > h3").forEach((heading, run) => setText(heading, runs[run].name));
    this.#stage.style.setProperty("--x", String(app.view.x));
    this.#stage.style.setProperty("--y", String(app.view.y));
  }
}

import { app, Part } from "./app.js";
import { downloadMenu, toolButtons, toolsOnOffer } from "./corner.js";
import { button, make, rebuild, same, setText } from "./dom.js";
import { Figure } from "./figure.js";
import { cleaning } from "./tools/cleaning.js";
import { build, sliders, walk } from "./tools/code.js";
import { draw } from "./tools/draw.js";
import { map } from "./tools/map.js";
import { maps } from "./tools/maps.js";
import { shift } from "./tools/shift.js";
import { step } from "./tools/step.js";
import { unit } from "./tools/unit.js";

/** @import { Tool } from "./tools/parts.js" */

/** By the card that the server gives their figures. @type {Record<string, () => Tool>} */
const TOOLS = { draw, map, sliders, walk, build, unit, maps, shift, step, cleaning };

/** The open tool, in the place of the other figures. It changes nothing in the session, so any viewer may use it. */
export class Explore extends Part {
  #tabs = make("div", { className: "tabs" });
  #help = make("p", { className: "about" });
  #stage = make("div", { className: "stage" });
  /** @type {Map<string, { tool: Tool, madeFor: unknown }>} they are kept, with whatever has been drawn or set in them */
  #tools = new Map();

  build() {
    const back = button("← Back", () => app.look({ tool: "" }), { ariaLabel: "Back to the figures" });
    const corner = make(
      "div",
      { className: "tools" },
      downloadMenu(() => this.#results()),
    );
    this.append(make("header", {}, back, this.#tabs, corner), this.#help, this.#stage);
  }

  /** What the tool's figures show now, but for those that are there to choose or draw on. */
  #results() {
    const figures = [...this.#stage.querySelectorAll("ae-figure:not(.gallery *, .pad *)")];
    return figures.flatMap((figure) => (figure instanceof Figure && figure.wanted()) || []);
  }

  /** A tool is made anew for other data, or for other layers if it has controls for them. @param {string} name */
  #toolNamed(name) {
    const { runs, data, showcase } = app.state;
    const madeFor = [data, showcase, name === "draw" || runs.map(({ widths, code, settings }) => [widths, code, settings.skips])];
    const old = this.#tools.get(name);
    const kept = old && same(old.madeFor, madeFor) ? old : { tool: TOOLS[name](), madeFor };
    this.#tools.set(name, kept);
    return kept;
  }

  update() {
    const offered = toolsOnOffer();
    const open = offered.find(({ card }) => card === app.view.tool);
    this.hidden = !open;
    this.dataset.tool = open?.card ?? "";
    setText(this.#help, open?.help ?? "");
    rebuild(this.#tabs, offered, () => toolButtons((tool) => app.look({ tool })));
    for (const tab of this.#tabs.querySelectorAll("button")) tab.ariaPressed = String(tab.value === open?.card);
    const { tool, madeFor } = open ? this.#toolNamed(open.card) : {};
    rebuild(this.#stage, [open?.card, madeFor], () => tool?.elements ?? []);
    tool?.update?.();
    this.#stage.querySelectorAll(".column > h3").forEach((heading, run) => setText(heading, app.state.runs[run].name));
    this.#stage.style.setProperty("--x", String(app.view.x));
    this.#stage.style.setProperty("--y", String(app.view.y));
  }
}

import { app } from "../app.js";
import { button, make, setText } from "../dom.js";
import { columns, runFigure, wordsOf } from "./parts.js";

/** In the order of the server's stages. */
const STAGES = {
  Corrupt: "A batch of training images is drawn, and each gets fresh noise.",
  Encode: "Each unit multiplies the inputs by its weights, adds them up with its bias, and applies its activation.",
  Decode: "The same kind of sums turn each code into an output.",
  Compare: "The loss measures how far each output is from its target. Red is too much, and blue too little.",
  Gradient: "The chain rule carries those differences back, to find how the cost changes with every weight.",
  Update: "Every weight moves a little: with SGD against its gradient, and with Adam against the mean of its recent ones.",
};

/** @returns {import("./parts.js").Tool} */
export function step() {
  const entries = Object.entries(STAGES);
  const tabs = entries.map(([name], stage) => button(`${stage + 1}. ${name}`, () => app.look({ stage })));
  const about = make("p");
  const take = button("Take this step", async () => {
    await app.send({ type: "step" });
    app.look({ stage: 0, step: -1 });
  });
  const hold = button("Hold still", () => app.look({ step: app.state.timeline.at(-1)?.step ?? 0 }), {
    title: "Stay on one step while training goes on",
  });
  const query = () => ({ name: "step", stage: app.view.stage });
  const column = (/** @type {number} */ run) => {
    const figure = runFigure(run, query);
    return [wordsOf(figure), figure];
  };
  return {
    elements: [make("div", { className: "chips" }, ...tabs, take, hold), about, columns(column)],
    update() {
      const { owner, status } = app.state;
      tabs.forEach((tab, stage) => (tab.ariaPressed = String(stage === app.view.stage)));
      setText(about, entries[app.view.stage][1]);
      take.hidden = !owner || status !== "paused" || app.view.step >= 0;
      hold.hidden = status !== "running" || app.view.step >= 0;
    },
  };
}

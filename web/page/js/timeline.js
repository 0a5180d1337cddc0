import { app, Part } from "./app.js";
import { button, make, setText } from "./dom.js";
import { ARROWS } from "./regions.js";

const REPLAY_MS = 220;
const TRACK = 1000;

/** The track is stretched at the start, where the most changes and the marks are densest. @param {number} step */
const position = (step) => TRACK * Math.cbrt(step / Math.max(1, app.state.steps));

/** The steps that can be gone back to, and then -1 for the present. */
const stops = () => [...app.state.timeline.map(({ step }) => step).filter((step) => step < app.state.step), -1];

/** How far training has come, and a way back through it. Each viewer travels alone. */
export class Timeline extends Part {
  #track = make("input", { type: "range", ariaLabel: "Timeline", max: String(TRACK) });
  #replay = button("Replay", () => (app.view.step < 0 ? this.#playFrom(0) : this.#goTo(-1)));
  #timer = 0;

  build() {
    this.#track.oninput = () => {
      const distance = (/** @type {number} */ step) => Math.abs(position(step < 0 ? app.state.step : step) - this.#track.valueAsNumber);
      this.#goTo(stops().reduce((best, step) => (distance(step) <= distance(best) ? step : best)));
    };
    this.#track.onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      this.#goTo(neighbour(ARROWS[event.key][0] - ARROWS[event.key][1]));
    };
    this.append(this.#replay, this.#track);
  }

  /** @param {number} step */
  #goTo(step) {
    clearTimeout(this.#timer);
    app.look({ step });
  }

  /** @param {number} step */
  #playFrom(step) {
    this.#goTo(step);
    if (step >= 0) this.#timer = setTimeout(() => app.view.step >= 0 && this.#playFrom(neighbour(1)), REPLAY_MS);
  }

  update() {
    const past = app.view.step >= 0;
    const step = past ? app.view.step : app.state.step;
    this.#track.value = String(position(step));
    this.#track.ariaValueText = `step ${step} of ${app.state.steps}`;
    this.style.setProperty("--reached", `${(100 * position(app.state.step)) / TRACK}%`);
    this.#replay.disabled = !past && app.state.step === 0;
    setText(this.#replay, past ? "To now" : "Replay");
  }
}

/** The stop after the one in view, or before it. @param {number} direction */
function neighbour(direction) {
  const [all, at] = [stops().slice(0, -1), app.view.step < 0 ? Infinity : app.view.step];
  return direction > 0 ? (all.find((step) => step > at) ?? -1) : (all.findLast((step) => step < at) ?? app.view.step);
}

import { app, Part } from "./app.js";
import { button, make, setText } from "./dom.js";
import { moreEpochs, playOrPause, stepOnce } from "./play.js";
import { present, turn } from "./present.js";
import { showShare } from "./share.js";
import { Timeline } from "./timeline.js";
import { counted, grouped } from "./words.js";

const toggleSettings = () => app.look({ adjusting: !app.view.adjusting });

/** Play, step, reset and pace, and how far training has come. */
export class Transport extends Part {
  #play = button("", () => playOrPause(), { className: "play" });
  #step = button("Step", stepOnce, { title: "Train on one batch" });
  #undo = button("Undo", () => this.#travel("undo"), { title: "Go back to what was trained before the last restart" });
  #redo = button("Redo", () => this.#travel("redo"), { title: "Return to the restart that was undone" });
  #pace = make("select", { ariaLabel: "Pace", onchange: () => app.send({ type: "pace", pace: this.#pace.value }) });
  #adjust = button("Settings", toggleSettings);
  #raise = button("Settings", toggleSettings, { className: "raise" });
  #epoch = make("b");
  #detail = make("span");
  #buttons = make("fieldset");
  #travelling = false;

  build() {
    this.#pace.append(...app.catalogue.paces.map(({ name, help }) => make("option", { value: name, title: help }, `Pace: ${name}`)));
    const reset = button("Reset", () => app.send({ type: "reset" }), { title: "Start again from random weights" });
    const slides = make(
      "div",
      { className: "line slides" },
      this.#adjust,
      button("Share", showShare),
      button("‹", () => turn(-1), { ariaLabel: "Previous", title: "Previous: Page Up or ←" }),
      button("›", () => turn(1), { ariaLabel: "Next", title: "Next: Page Down or →" }),
      button("Exit", () => present(false), { title: "Leave Present: Escape" }),
    );
    this.#buttons.append(this.#play, this.#step, reset, this.#undo, this.#redo, this.#pace);
    this.append(this.#buttons, new Timeline(), make("p", { className: "readout" }, this.#epoch, this.#detail), slides, this.#raise);
  }

  /** One at a time, since only the answer says whether there is another. @param {"undo" | "redo"} type */
  async #travel(type) {
    if (this.#travelling) return;
    this.#travelling = true;
    await app.send({ type });
    this.#travelling = false;
  }

  update() {
    const { status, owner, timeline, images, epoch, undos, redos, pace, runs } = app.state;
    const allDiverged = runs.every(({ diverged }) => diverged);
    const name = {
      running: "Pause",
      paused: "Play",
      finished: allDiverged ? "Start again" : `Train ${counted(moreEpochs(), "more epoch")}`,
    }[status];
    Object.assign(this.#play, { ariaLabel: name, title: name });
    this.dataset.status = status;
    this.classList.toggle("offline", !app.online);
    this.#adjust.ariaPressed = String(document.body.classList.toggle("adjusting", app.view.adjusting));
    setText(this.#raise, app.view.adjusting ? "Done" : "Settings");
    this.#adjust.hidden = this.#raise.hidden = this.#buttons.disabled = !owner;
    this.#step.disabled = status === "finished";
    this.#undo.disabled = undos === 0;
    this.#redo.hidden = redos === 0;
    if (this.#pace.dataset.shown !== pace) this.#pace.value = this.#pace.dataset.shown = pace;
    const words = {
      running: app.state.busy ? "slowed: the server is busy" : "training",
      paused: "paused",
      finished: allDiverged ? "diverged" : `finished${owner ? ", Play for more" : ""}`,
    }[status];
    const past = timeline.findLast(({ step }) => step <= app.view.step);
    setText(this.#epoch, `Epoch ${(past?.epoch ?? epoch).toFixed(2)}`);
    const detail = past ? `step ${grouped(past.step)} · looking back` : `${counted(images, "image")} · ${words}`;
    setText(this.#detail, ` · ${app.online ? detail : "reconnecting…"}`);
  }
}

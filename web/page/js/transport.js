import { app, Part } from "./app.js";
import { button, grouped, make, setText } from "./dom.js";

/** Play, step, reset and pace, and how far training has come. */
export class Transport extends Part {
  #play = button("", () => playOrPause(), { className: "play" });
  #step = button("Step", () => app.send({ type: "step" }), { title: "Train on one batch" });
  #undo = button("Undo", () => app.send({ type: "undo" }), { title: "Go back to what was trained before the last restart" });
  #redo = button("Redo", () => app.send({ type: "redo" }), { title: "Return to the restart that was undone" });
  #pace = make("select", { ariaLabel: "Pace", onchange: () => app.send({ type: "pace", pace: this.#pace.value }) });
  #progress = make("progress", { ariaLabel: "Steps taken" });
  #epoch = make("b");
  #detail = make("span");
  #buttons = make("fieldset");

  build() {
    this.#pace.append(...app.catalogue.paces.map(({ name, help }) => make("option", { value: name, title: help }, `Pace: ${name}`)));
    const reset = button("Reset", () => app.send({ type: "reset" }), { title: "Start again from random weights" });
    this.#buttons.append(this.#play, this.#step, reset, this.#undo, this.#redo, this.#pace);
    this.append(this.#buttons, this.#progress, make("p", { className: "readout" }, this.#epoch, this.#detail));
    addEventListener("keydown", (event) => {
      if (event.key !== " " || event.target !== document.body) return;
      event.preventDefault();
      this.#play.click();
    });
  }

  update() {
    const { status, owner, step, steps, images, epoch, undos, redos, pace, runs } = app.state;
    const allDiverged = runs.every(({ diverged }) => diverged);
    const name = { running: "Pause", paused: "Play", finished: allDiverged ? "Start again" : `Train ${moreEpochs()} more epochs` }[status];
    Object.assign(this.#play, { ariaLabel: name, title: name });
    this.dataset.status = status;
    this.#buttons.disabled = !owner;
    this.#step.disabled = status === "finished";
    this.#undo.disabled = undos === 0;
    this.#redo.hidden = redos === 0;
    if (this.#pace.dataset.shown !== pace) this.#pace.value = this.#pace.dataset.shown = pace;
    Object.assign(this.#progress, { max: Math.max(1, steps), value: step });
    const words = { running: "training", paused: "paused", finished: allDiverged ? "diverged" : "finished, Play for more" }[status];
    setText(this.#epoch, `Epoch ${epoch.toFixed(2)}`);
    setText(this.#detail, ` · ${grouped(images)} images · ${app.online ? words : "reconnecting…"}`);
  }
}

const moreEpochs = () => Number(app.state.experiment.epochs);

async function playOrPause() {
  const { status, runs, epoch } = app.state;
  if (status === "running") return app.send({ type: "pause" });
  if (runs.every(({ diverged }) => diverged)) {
    await app.send({ type: "reset" });
  } else if (status === "finished") {
    const pretraining = Math.max(...runs.map(({ settings }) => Number(settings.pretrain) * settings.layers.length));
    const done = Math.max(Number(app.value("epochs")), Math.ceil(epoch) - pretraining);
    await app.set({ epochs: Math.min(done + moreEpochs(), app.setting("epochs").max) });
  }
  return app.send({ type: "play" });
}

import { app, Part } from "./app.js";
import { button, make, rebuild } from "./dom.js";
import { capitalised } from "./widgets.js";

/** Ready experiments for the present data, one for each kind of autoencoder. */
export class Presets extends Part {
  update() {
    const presets = app.catalogue.presets.filter(({ experiment, notation }) => !notation && experiment.dataset === app.value("dataset"));
    this.hidden = !app.state.owner;
    rebuild(this, app.value("dataset"), () => [
      make("span", {}, "Start from"),
      ...presets.map(({ kind, note, experiment }) => button(capitalised(kind), () => app.load(experiment, note), { title: note })),
    ]);
  }
}

import { app, Part } from "./app.js";
import { button, make, rebuild } from "./dom.js";
import { capitalised } from "./widgets.js";

/** Ready experiments for the present data, one for each kind of autoencoder. */
export class Presets extends Part {
  update() {
    const presets = app.catalogue.presets.filter(({ experiment }) => experiment.dataset === app.value("dataset"));
    this.hidden = !app.state.owner;
    rebuild(this, app.value("dataset"), () => [
      make("span", {}, "Start from"),
      ...presets.map(({ kind, note, experiment }) => {
        const load = async () => {
          app.notify(note);
          await app.send({ type: "load", experiment });
          await app.send({ type: "play" });
        };
        return button(capitalised(kind), load, { title: note });
      }),
    ]);
  }
}

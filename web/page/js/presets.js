import { app, Part } from "./app.js";
import { button, make, rebuild } from "./dom.js";
import { capitalised } from "./words.js";

/** Ready experiments for the present data, one for each kind of autoencoder. */
export class Presets extends Part {
  update() {
    const { data, owner } = app.state;
    const presets = app.catalogue.presets.filter(
      ({ kind, experiment }) => experiment.dataset === data.presets && data.starts.includes(kind),
    );
    this.hidden = !owner;
    rebuild(this, presets, () => [
      make("span", {}, "Start from"),
      ...presets.map(({ kind, note }) => button(capitalised(kind), () => app.train({ type: "preset", kind }), { title: note })),
    ]);
  }
}

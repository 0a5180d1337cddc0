import { app } from "./app.js";
import { Card } from "./card.js";
import { Compare } from "./compare.js";
import { request } from "./connection.js";
import { Control } from "./control.js";
import { Figure } from "./figure.js";
import { Filters } from "./filters.js";
import { linkedExperiment, linkedSession } from "./links.js";
import { Network } from "./network.js";
import { Noise } from "./noise.js";
import { Notices } from "./notices.js";
import { Presets } from "./presets.js";
import { Settings } from "./settings.js";
import { Share } from "./share.js";
import { Transport } from "./transport.js";

/** Follows the address: an experiment's link, a session's, or else the opening experiment. */
async function open() {
  const [experiment, session] = [linkedExperiment(), linkedSession()];
  try {
    if (experiment !== null) return await app.start(experiment);
    if (session !== null) return app.join(await request(`sessions/${encodeURIComponent(session)}`));
  } catch (error) {
    app.complain(error, "That link could not be opened, so this is the usual experiment. The reason");
  }
  await app.start(JSON.stringify(app.catalogue.presets[0].experiment));
}

customElements.define("ae-notices", Notices);
try {
  app.catalogue = await request("catalogue");
  const { light, dark } = app.catalogue.themes;
  light.runs.forEach((colour, run) => document.body.style.setProperty(`--run-${run}`, `light-dark(${colour}, ${dark.runs[run]})`));
  await open();
  const parts = { Figure, Control, Compare, Noise, Settings, Presets, Share, Transport, Network, Card, Filters };
  for (const [name, part] of Object.entries(parts)) customElements.define(`ae-${name.toLowerCase()}`, part);
  addEventListener("hashchange", () => location.reload());
} catch (error) {
  app.complain(error, "The playground could not start");
}

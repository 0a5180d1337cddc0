// A session's link is ?session=ID. An experiment's is #experiment=JSON, where its length troubles no server.

import { app } from "./app.js";
import { same } from "./dom.js";

export const linkedSession = () => new URLSearchParams(location.search).get("session");
export const linkedExperiment = () => new URLSearchParams(location.hash.slice(1)).get("experiment");

const home = () => location.origin + location.pathname;

export const sessionLink = () => `${home()}?session=${app.state.id}`;
export const experimentLink = () => `${home()}#experiment=${encodeURIComponent(JSON.stringify(briefExperiment()))}`;

/** The experiment without its defaults, which never vary. */
export function briefExperiment() {
  const defaults = { runs: [{}], changes: [], ...Object.fromEntries(app.catalogue.settings.map((s) => [s.name, s.default])) };
  return Object.fromEntries(Object.entries(app.state.experiment).filter(([name, value]) => !same(value, Object(defaults)[name])));
}

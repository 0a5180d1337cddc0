// A session's link is ?session=ID, and a lesson's ?lesson=NAME&step=N.
// An experiment's is #experiment=JSON, where its length troubles no server.

import { app } from "./app.js";
import { same } from "./dom.js";

/** @param {"session" | "lesson" | "step"} name */
export const linked = (name) => new URLSearchParams(location.search).get(name);
export const linkedExperiment = () => new URLSearchParams(location.hash.slice(1)).get("experiment");

export const sessionLink = (/** @type {string} */ home) => `${home}?session=${app.state.id}`;
export const lessonLink = (/** @type {string} */ home) =>
  `${home}?lesson=${encodeURIComponent(app.state.lesson?.name ?? "")}&step=${1 + (app.state.lesson?.step ?? 0)}`;
export const experimentLink = (/** @type {string} */ home) => `${home}#experiment=${encodeURIComponent(JSON.stringify(briefExperiment()))}`;

/** The experiment without its defaults, which never vary. */
export function briefExperiment() {
  const defaults = { runs: [{}], changes: [], ...Object.fromEntries(app.catalogue.settings.map((s) => [s.name, s.default])) };
  return Object.fromEntries(Object.entries(app.state.experiment).filter(([name, value]) => !same(value, Object(defaults)[name])));
}

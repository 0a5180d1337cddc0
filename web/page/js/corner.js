// The buttons at the corner of a figure: what it means, a larger view, and downloads.

import { app, CARDS } from "./app.js";
import { backend } from "./backend.js";
import { closeDialog, showDialog } from "./dialog.js";
import { iconButton, inColourOf, make } from "./dom.js";
import { downloadButton } from "./download.js";
import { newFigure } from "./figure.js";
import { menu } from "./menu.js";

/** @import { Query } from "./types.js" */

const FORMATS = ["png", "svg", "pdf"];

/** @param {string} name */
function kindOf(name) {
  const kind = app.catalogue.figures.find((figure) => figure.name === name);
  if (!kind) throw new Error(`there is no figure ${name}`);
  return kind;
}

/** The main figure of each tool that suits the runs. */
export const toolsOnOffer = () =>
  app.catalogue.figures.filter(({ card, name, help }) => help && !CARDS.includes(card) && app.hasFigure(name));

/** @param {() => Query} query */
export function figureTools(query) {
  return make(
    "div",
    { className: "tools" },
    menu("help", "What this shows", () => [make("p", {}, kindOf(query().name).help)]),
    downloadMenu(() => [query()]),
    iconButton("enlarge", "Enlarge", () => enlarge(query())),
  );
}

/** Offers each of some figures, under the name of its run if it has one. @param {() => Query[]} queries */
export function downloadMenu(queries) {
  /** @param {Query} query */
  const row = (query) => make("div", { className: "line" }, make("span", {}, kindOf(query.name).title), ...downloads(query));
  return menu("download", "Download", () => {
    const all = queries();
    return [...new Set(all.map(runOf))].map((run) => {
      const heading = run < 0 ? [] : [inColourOf(make("h3", {}, app.state.runs[run].name), run)];
      return make("section", {}, ...heading, ...all.filter((query) => runOf(query) === run).map(row));
    });
  });
}

/** Opens the tool that looks at one unit. @param {number} run @param {number} unit */
export function lookAtUnit(run, unit) {
  closeDialog();
  app.look({ tool: "unit", run, units: { ...app.view.units, [run]: unit } });
}

/** @param {Query} query @param {string} [title] */
export function enlarge(query, title = kindOf(query.name).title) {
  const footer = make("footer", {}, make("p", {}, kindOf(query.name).help), ...downloads(query));
  const figure = newFigure(() => query);
  if (query.name === "filters") figure.onpick = (unit) => lookAtUnit(Math.max(0, runOf(query)), unit);
  showDialog(title, "enlarged", figure, footer);
}

/** The one run that a figure shows, or -1. @param {Query} query */
const runOf = ({ run }) => Number(run ?? -1);

/** @param {Query} query */
function downloads(query) {
  const words = `${query.name} ${app.state.runs[runOf(query)]?.name ?? ""}`.match(/[\p{L}\p{M}\p{N}.]+/gu) ?? [];
  return FORMATS.map((format) =>
    downloadButton(format.toUpperCase(), `${words.join("-")}.${format}`, () =>
      backend.figure(app.state.id, { ...query, step: app.view.step }, format),
    ),
  );
}

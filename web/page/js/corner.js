// The buttons at the corner of a figure: what it means, a larger view, and downloads.

import { app, CARDS } from "./app.js";
import { backend } from "./backend.js";
import { closeDialog, showDialog } from "./dialog.js";
import { iconButton, make } from "./dom.js";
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

/** @param {() => Query} query @param {("help" | "download" | "enlarge")[]} [which] */
export function figureTools(query, which = ["help", "download", "enlarge"]) {
  const buttons = {
    help: () => menu("help", "What this shows", () => [make("p", {}, kindOf(query().name).help)]),
    download: () => menu("download", "Download", () => downloads(query())),
    enlarge: () => iconButton("enlarge", "Enlarge", () => enlarge(query())),
  };
  return make("div", { className: "tools" }, ...which.map((name) => buttons[name]()));
}

/** Opens the tool that looks at one unit. @param {number} run @param {number} unit */
export function lookAtUnit(run, unit) {
  closeDialog();
  app.look({ tool: "unit", run: Math.max(0, run), unit });
}

/** @param {Query} query @param {string} [title] */
export function enlarge(query, title = kindOf(query.name).title) {
  const footer = make("footer", {}, make("p", {}, kindOf(query.name).help), ...downloads(query));
  const figure = newFigure(() => query);
  if (query.name === "filters") figure.onpick = (unit) => lookAtUnit(Number(query.run), unit);
  showDialog(title, "enlarged", figure, footer);
}

/** @param {Query} query */
function downloads(query) {
  return FORMATS.map((format) =>
    downloadButton(format.toUpperCase(), `${query.name}.${format}`, () =>
      backend.figure(app.state.id, { ...query, step: app.view.step }, format),
    ),
  );
}

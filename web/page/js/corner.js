// The buttons at the corner of a figure: what it means, a larger view, and downloads.

import { app, CARDS } from "./app.js";
import { backend } from "./backend.js";
import { closeDialog, showDialog } from "./dialog.js";
import { button, iconButton, inColourOf, make } from "./dom.js";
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

/** The main figure of each tool. */
const tools = () => app.catalogue.figures.filter(({ card, help }) => help && !CARDS.includes(card));

/** Those that suit some run. */
export const toolsOnOffer = () => tools().filter(({ name }) => app.hasFigure(name));

/** A tool that suits no run is disabled, and says why. @param {(tool: string) => void} open */
export function toolButtons(open) {
  return tools().map(({ name, title, card }) => {
    const reason = app.hasFigure(name) ? "" : (app.run.unavailable?.[name] ?? "");
    return button(title, () => open(card), { value: card, disabled: !app.hasFigure(name), title: reason });
  });
}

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

// The buttons at the corner of a figure: what it means, a larger view, and downloads.

import { app } from "./app.js";
import { iconButton, make, showDialog } from "./dom.js";
import { Figure } from "./figure.js";

/** @import { Query } from "./types.js" */

const FORMATS = ["png", "svg", "pdf"];

/** @param {string} name */
export function kindOf(name) {
  const kind = app.catalogue.figures.find((figure) => figure.name === name);
  if (!kind) throw new Error(`there is no figure ${name}`);
  return kind;
}

/** @param {() => Query | undefined} wanted */
export function newFigure(wanted) {
  return Object.assign(new Figure(), { wanted });
}

/** @param {() => Query} query */
export function figureTools(query) {
  return make(
    "div",
    { className: "tools" },
    menu("help", "What this shows", () => [make("p", {}, kindOf(query().name).help)]),
    menu("download", "Download", () => downloads(query())),
    iconButton("enlarge", "Enlarge", () => enlarge(query())),
  );
}

/** @param {Query} query @param {string} [title] */
export function enlarge(query, title = kindOf(query.name).title) {
  const footer = make("footer", {}, make("p", {}, kindOf(query.name).help), ...downloads(query));
  const figure = newFigure(() => query);
  showDialog(title, "enlarged", figure, footer);
}

/** @param {Query} query */
function downloads({ name, ...options }) {
  const parameters = new URLSearchParams(Object.entries(options).map(([option, value]) => [option, String(value)]));
  return FORMATS.map((format) => {
    const href = `api/sessions/${app.state.id}/figures/${name}.${format}?${parameters}`;
    return make("a", { href, download: `${name}.${format}`, className: "button" }, format.toUpperCase());
  });
}

/**
 * A button that opens a small panel, which is filled each time that it opens.
 * @param {string} icon
 * @param {string} name
 * @param {() => Node[]} fill
 */
function menu(icon, name, fill) {
  const panel = make("div", { className: `panel ${icon}`, popover: "auto" });
  const opener = iconButton(icon, name, () => {
    const { right, bottom } = opener.getBoundingClientRect();
    Object.assign(panel.style, { right: `${Math.max(8, document.body.clientWidth - right)}px`, top: `${bottom + scrollY + 4}px` });
    panel.replaceChildren(...fill());
  });
  opener.popoverTargetElement = panel;
  return make("div", {}, opener, panel);
}

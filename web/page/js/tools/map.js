import { app } from "../app.js";
import { make } from "../dom.js";
import { columns, runFigure } from "./parts.js";

/** @returns {import("./parts.js").Tool} */
export function map() {
  const figures = (/** @type {number} */ run) => [
    runFigure(run, () => ({ name: "codemap" })),
    runFigure(run, () => ({ name: "decoded", x: app.view.x, y: app.view.y })),
    ...(app.state.runs[run].figures.includes("codegrid") ? [runFigure(run, () => ({ name: "codegrid" }))] : []),
  ];
  const maps = columns(figures);
  maps.classList.toggle("with-grids", app.hasFigure("codegrid"));
  return { elements: [make("p", { hidden: !app.hasFigure("decoded") }, "Point anywhere in a map to decode that place."), maps] };
}

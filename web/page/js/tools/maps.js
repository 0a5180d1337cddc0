import { app } from "../app.js";
import { button, inColourOf, make, rebuild, setText } from "../dom.js";
import { newFigure } from "../figure.js";
import { ARROWS, placeIn } from "../regions.js";
import { gallery } from "./parts.js";

/**
 * @typedef {{ layer: number, unit: number, row: number, column: number }} Place in one map of one layer
 * @typedef {{ width: number, height: number, maps: number, first: number, count: number, columns: number }} Mosaic a layer's maps, a pixel apart
 */

/** @param {number} value @param {number} count */
const below = (value, count) => Math.max(0, Math.min(count - 1, Math.floor(value)));

/** The place at a pixel of a mosaic. @param {Mosaic} mosaic @param {number} x @param {number} y */
function placeAt({ width, height, first, count, columns }, x, y) {
  const [across, down] = [below(x / (width + 1), columns), below(y / (height + 1), Math.ceil(count / columns))];
  const [column, row] = [below(x - across * (width + 1), width), below(y - down * (height + 1), height)];
  return { unit: first + below(down * columns + across, count), row, column };
}

/** Only a run with convolutions has maps, so the one in view gives way to the first that does. */
const shownRun = () =>
  app.run.figures.includes("maps") ? app.view.run : app.state.runs.findIndex(({ figures }) => figures.includes("maps"));

/** @returns {import("./parts.js").Tool} */
export function maps() {
  /** Until the visitor points, the server chooses the place. @type {Place} */
  let place = { layer: 1, unit: 0, row: -1, column: -1 };
  /** @type {{ place: Place, mosaics: Record<number, Mosaic> } | undefined} */
  let shown;
  const move = (/** @type {Partial<Place>} */ to) => {
    place = { ...place, ...to };
    app.look({});
  };
  const [all, sum] = ["maps", "sum"].map((name) => newFigure(() => ({ name, run: shownRun(), image: app.view.image, ...place })));
  const words = make("p", { className: "words" });
  const number = make("input", { type: "number", min: "0", oninput: () => move({ unit: below(number.valueAsNumber || 0, 1e6) }) });
  const runs = make("div", { className: "chips runs" });
  sum.onframe = ({ alt }) => setText(words, alt);
  all.onframe = ({ data }) => {
    shown = /** @type {typeof shown} */ (data);
    if (!shown) return;
    number.max = String(shown.mosaics[shown.place.layer].maps - 1);
    if (number !== document.activeElement) number.valueAsNumber = shown.place.unit;
  };

  /** The enlarged map, at index 0, is of the layer that is shown. @param {Event} event */
  function layerOf({ target }) {
    const index = target instanceof HTMLElement && target.matches(".mosaic") ? Number(target.dataset.index) : -1;
    return { layer: index || (shown?.place.layer ?? 1), mosaic: shown?.mosaics[index] };
  }

  all.onpointerdown = all.onpointermove = (event) => {
    const { layer, mosaic } = layerOf(event);
    if (!mosaic) return;
    const { width, height, count, columns } = mosaic;
    const [x, y] = placeIn(event, /** @type {Element} */ (event.target));
    move({ layer, ...placeAt(mosaic, x * (columns * (width + 1) - 1), y * (Math.ceil(count / columns) * (height + 1) - 1)) });
  };
  all.addEventListener("focusin", (event) => {
    const { layer, mosaic } = layerOf(event);
    if (mosaic && layer !== place.layer) move({ layer, unit: 0, row: -1, column: -1 });
  });
  all.onkeydown = (event) => {
    const { layer, mosaic } = layerOf(event);
    if (!mosaic || !shown || !ARROWS[event.key]) return;
    event.preventDefault();
    const [right, down] = ARROWS[event.key];
    const { unit, row, column } = place.row < 0 ? { ...shown.place, unit: place.unit } : place;
    const from = { layer, unit, row: below(row, mosaic.height), column: below(column, mosaic.width) };
    if (event.shiftKey) move({ ...from, unit: below(unit + right + down * mosaic.columns, mosaic.maps) });
    else move({ ...from, row: below(from.row + down, mosaic.height), column: below(from.column + right, mosaic.width) });
  };

  const side = make("div", { className: "knobs" }, make("div", { className: "line" }, runs, make("label", {}, "Map ", number)), sum, words);
  return {
    elements: [gallery("Image", "image"), make("div", { className: "beside" }, all, side)],
    update() {
      const offered = app.state.runs.flatMap(({ name, figures }, run) => (figures.includes("maps") ? [{ name, run }] : []));
      rebuild(runs, [offered, shownRun()], () =>
        offered.map(({ name, run }) =>
          inColourOf(
            button(name, () => app.look({ run }), { ariaPressed: String(run === shownRun()) }),
            run,
          ),
        ),
      );
    },
  };
}

import { app } from "../app.js";
import { make, setText } from "../dom.js";
import { newFigure } from "../figure.js";

/** @returns {import("./parts.js").Tool} */
export function shift() {
  const pixels = make("input", { type: "range", ariaLabel: "Pixels to the right", max: "6", value: "4", oninput: () => app.look({}) });
  const shown = make("output");
  const [images, chart] = ["shifted", "shifts"].map((name) => newFigure(() => ({ name, shift: pixels.valueAsNumber })));
  const update = () => setText(shown, pixels.value);
  images.onframe = ({ data }) => {
    pixels.max = String(data);
    update();
  };
  return {
    elements: [
      make("label", { className: "line count" }, "Pixels to the right", pixels, shown),
      make("div", { className: "beside" }, images, chart),
    ],
    update,
  };
}

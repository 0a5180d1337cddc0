import { app } from "../app.js";
import { backend } from "../backend.js";
import { closeDialog } from "../dialog.js";
import { button, fileButton, make } from "../dom.js";
import { newFigure } from "../figure.js";
import { Pad } from "./pad.js";
import { gallery } from "./parts.js";

/** Opens this tool on a picture of the visitor's. @param {File} file */
export async function tryPicture(file) {
  try {
    const picture = await backend.fitPicture(app.state.id, file);
    closeDialog();
    app.look({ tool: "draw", picture });
  } catch (error) {
    app.complain(error, `${file.name} cannot be shown`);
  }
}

/** @returns {import("./parts.js").Tool} */
export function draw() {
  if (app.state.data.points) {
    const query = () => ({ name: "drawing", x: app.view.x, y: app.view.y });
    return { elements: [make("p", {}, "Point anywhere in the plane, and see where each run moves that point."), newFigure(query)] };
  }
  const pad = new Pad();
  const query = () => ({
    name: "drawing",
    strokes: JSON.stringify(pad.strokes),
    erase: pad.erasing,
    image: app.view.image,
    picture: app.view.picture,
  });
  const results = newFigure(query);
  results.onframe = ({ data }) => pad.setBlank(Number(data ?? 0));
  const modes = [button("Draw your own", () => pad.clear(false, "")), button("Erase part of an image", () => pad.clear(true, ""))];
  const images = gallery("Image", "image");
  const side = make(
    "div",
    { className: "side" },
    make("div", { className: "chips" }, ...modes),
    pad.element,
    make(
      "div",
      { className: "line" },
      button("Clear", () => pad.clear()),
      fileButton("Try a picture…", { accept: "image/*" }, ([file]) => tryPicture(file)),
    ),
  );
  return {
    elements: [make("div", { className: "beside" }, side, results), images],
    update() {
      if (pad.picture !== app.view.picture) return pad.clear(Boolean(app.view.picture), app.view.picture);
      modes.forEach((mode, erases) => (mode.ariaPressed = String(!pad.picture && pad.erasing === Boolean(erases))));
      images.hidden = !pad.erasing || Boolean(pad.picture);
    },
  };
}

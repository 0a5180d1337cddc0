import { app } from "./app.js";
import { button, make } from "./dom.js";

const KEPT_MS = 60_000; // a browser may ask where to save a file before it reads it

/**
 * A button that saves a file once all of it has come. A plain link would save an error, or half a file, under its name.
 * @param {string} text
 * @param {string} name the file's
 * @param {() => Promise<Blob>} get
 */
export function downloadButton(text, name, get) {
  const save = async () => {
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    try {
      const href = URL.createObjectURL(await get());
      make("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
    } catch (error) {
      app.complain(error, `${name} was not saved`);
    }
    element.ariaBusy = "false";
  };
  const element = button(text, save, { className: "save", title: name });
  return element;
}

import { app } from "./app.js";
import { button, make } from "./dom.js";

const KEPT_MS = 60_000; // a browser may ask where to save a file before it reads it

/** @param {Blob} file @param {string} name */
export function save(file, name) {
  const href = URL.createObjectURL(file);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

/**
 * A button that saves a file once all of it has come. A plain link would save an error, or half a file, under its name.
 * @param {string} text
 * @param {string} name the file's
 * @param {() => Promise<Blob>} get
 */
export function downloadButton(text, name, get) {
  const onclick = async () => {
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    try {
      save(await get(), name);
    } catch (error) {
      app.complain(error, `${name} was not saved`);
    }
    element.ariaBusy = "false";
  };
  const element = button(text, onclick, { className: "save", title: name });
  return element;
}

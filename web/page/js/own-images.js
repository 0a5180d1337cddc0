// The dialog that brings in a visitor's own images: choose, wait, look, and train.

import { app } from "./app.js";
import { backend } from "./backend.js";
import { showDialog } from "./dialog.js";
import { button, fileButton, make, setText } from "./dom.js";
import { reasonOf } from "./errors.js";
import { upload, withPaths } from "./upload.js";
import { counted, grouped } from "./words.js";

/** @import { Belonging, Chosen, Upload } from "./types.js" */

const SIZES = [8, 12, 16, 24, 28, 32, 48, 64];
const PATCHES = [6, 8, 12, 16, 24];
const PREVIEW_WIDTH = 562;

/** @param {...Node} content */
const show = (...content) => showDialog("Your own images", "own-images", ...content);

/** @param {string} [problem] what was wrong with the last choice */
export function chooseImages(problem = "") {
  const bring = (/** @type {File[]} */ files) => bringImages(withPaths(files));
  const earlier = make("div", { className: "chips" });
  show(
    make("p", { className: "problem", role: "alert" }, problem),
    make(
      "ul",
      {},
      make("li", {}, "Pictures, loose or zipped. The names of their folders become classes."),
      make("li", {}, "IDX, NumPy or CSV files, with or without labels."),
      make("li", {}, "One large photograph, which is cut into patches."),
    ),
    make(
      "div",
      { className: "line" },
      fileButton("Choose files…", { multiple: true }, bring),
      fileButton("Choose a folder…", { webkitdirectory: true }, bring),
      make("p", { className: "wide-only" }, "or drop them on the page."),
    ),
    earlier,
    make("p", {}, "They are kept on this server, for you and for those who have your session's link."),
  );
  const offer = (/** @type {Belonging[]} */ uploads) =>
    earlier.append(...uploads.map(({ id, name }) => button(name, () => showUpload(id))));
  backend.list("uploads").then(offer, () => {});
}

/** @param {Chosen[] | Promise<Chosen[]>} chosen */
export async function bringImages(chosen) {
  const [bar, doing, cancelling] = [
    make("progress", { ariaLabel: "Progress" }),
    make("p", {}, "Looking at the files…"),
    new AbortController(),
  ];
  const dialog = show(
    doing,
    bar,
    make(
      "footer",
      {},
      button("Cancel", () => dialog.close()),
    ),
  );
  dialog.onmousedown = null; // a stray click must not throw a long import away
  dialog.addEventListener("close", () => cancelling.abort());
  /** @type {(what: string, fraction?: number) => void} */
  const report = (what, fraction = 0) => {
    setText(doing, `${what}… ${Math.floor(100 * fraction)}%`);
    bar.value = fraction;
  };
  try {
    const { id } = await upload(await chosen, report, cancelling.signal);
    showUpload(id);
  } catch (error) {
    if (dialog.open) chooseImages(`Nothing was changed: ${reasonOf(error)}.`);
  }
}

/** Shows what the network would see of an upload. @param {string} id */
export function showUpload(id) {
  /** @type {{ size: number | null, patch: number, invert: boolean, transpose: boolean }} */
  const settings = { size: null, patch: 12, invert: false, transpose: false };
  const preview = make("img", { hidden: true, alt: "Some of the images, as the network will see them" });
  preview.onload = () => URL.revokeObjectURL(preview.src);
  const [about, side] = [make("div"), make("span")];
  let asked = 0;
  const refresh = async () => {
    const [number, density] = [++asked, Math.min(4, devicePixelRatio)];
    const view = { width: Math.min(PREVIEW_WIDTH, innerWidth - 80), height: 230, density, type: 12, dark: app.view.dark };
    try {
      const [found, picture] = await Promise.all([
        backend.describeUpload(id, settings),
        backend.previewUpload(id, { ...settings, ...view }),
      ]);
      if (number !== asked) return;
      Object.assign(preview, { src: URL.createObjectURL(picture), hidden: false });
      about.replaceChildren(...describe(found));
      if (!side.firstChild) side.append(found.patches ? sizes("Patch size", "patch", PATCHES) : sizes("Size", "size", [null, ...SIZES]));
    } catch (error) {
      chooseImages(`These images cannot be shown: ${reasonOf(error)}.`);
    }
  };
  /** @param {Partial<typeof settings>} change */
  const set = (change) => Object.assign(settings, change) && refresh();
  /** @type {(label: string, name: "size" | "patch", sides: (number | null)[]) => HTMLElement} */
  const sizes = (label, name, sides) => {
    const options = sides.map((n) => new Option(n ? `${n} × ${n}` : "automatic", "", false, n === settings[name]));
    const select = make("select", { onchange: () => set({ [name]: sides[select.selectedIndex] }) }, ...options);
    return make("label", { className: "check" }, label, select);
  };
  const switches = ["invert", "transpose"].map((name) => {
    const box = make("input", { type: "checkbox", onchange: () => set({ [name]: box.checked }) });
    return make("label", { className: "check", title: app.setting(name).help }, box, app.setting(name).label);
  });
  const train = async () => {
    dialog.close();
    await app.takeOver();
    await app.train({ type: "set", set: { dataset: id, ...settings }, suit: true });
  };
  const footer = make(
    "footer",
    {},
    make("div", { className: "line" }, side, ...switches),
    button("Train on these", train, { className: "primary" }),
  );
  const dialog = show(make("div", { className: "preview" }, preview), about, footer);
  void refresh();
}

/** @param {Upload} upload */
function describe({ name, count, train, own_split, patches, shape, classes, notes, skipped, skipped_count }) {
  const kind = `${shape.width} × ${shape.height}, in ${shape.colour ? "colour" : "grey"}`;
  const split = `${grouped(train)} to train on, and ${grouped(Math.max(1, count - train))} ${own_split ? "from the files' own test set" : "held out to test on"}`;
  const listed = classes.map((c) => `${c.name} (${grouped(c.count)})`).join(", ");
  const left = make("ul", {}, ...skipped.map((skip) => make("li", {}, `${skip.name}: ${skip.reason}`)));
  return [
    make("h3", {}, name),
    make(
      "p",
      {},
      patches ? `One photograph, cut into ${grouped(train)} patches of ${kind}.` : `${counted(count, "image")} of ${kind}: ${split}.`,
    ),
    make("p", { className: "classes" }, classes.length > 0 ? `${counted(classes.length, "class", "classes")}: ${listed}.` : "No labels."),
    ...notes.map((note) => make("p", {}, note)),
    ...(skipped_count > 0
      ? [make("details", { open: skipped_count < 4 }, make("summary", {}, `${grouped(skipped_count)} skipped`), left)]
      : []),
  ];
}

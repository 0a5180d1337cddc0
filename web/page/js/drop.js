import { app, Part } from "./app.js";
import { make } from "./dom.js";
import { bringImages } from "./own-images.js";
import { openWeights } from "./results.js";
import { cleanPicture } from "./tools/cleaning.js";
import { tryPicture } from "./tools/draw.js";
import { dropped } from "./upload.js";

/** @param {string} title @param {string} help */
const zone = (title, help) => make("div", {}, make("h2", {}, title), make("p", {}, help));

/** Covers the page while files are dragged over it, and takes them. */
export class Drop extends Part {
  #train = zone("Train on this", "Pictures, a folder, a zip, or IDX, NumPy or CSV files. Saved weights open here too.");
  #clean = zone("Clean this picture", "Remove the noise from a photograph or a scan, at its own size.");
  #tryOut = zone("Reconstruct this picture", "See what each network makes of it.");
  /** @type {EventTarget | null} */
  #entered = null;

  build() {
    this.append(this.#train, this.#clean, this.#tryOut);
    addEventListener("dragover", (event) => {
      const { types = [], items = [] } = event.dataTransfer ?? {};
      if (![...types].includes("Files")) return;
      event.preventDefault();
      this.#clean.hidden = items.length > 1 || (items.length === 1 && !items[0].type.startsWith("image/"));
      this.#tryOut.hidden = this.#clean.hidden || app.state.data.patches || !app.hasFigure("gallery");
      this.hidden = false;
      for (const target of this.children) target.classList.toggle("aimed", target === this.#aim(event));
    });
    // A drag enters one element before it leaves the last. Safari does not say where it has gone, so this keeps track.
    addEventListener("dragenter", ({ target }) => (this.#entered = target));
    addEventListener("dragleave", ({ target }) => target === this.#entered && (this.hidden = true));
    addEventListener("drop", (event) => {
      const [transfer, aim] = [event.dataTransfer, this.#aim(event)];
      this.hidden = true;
      if (!transfer?.files.length) return;
      event.preventDefault();
      const [first, second] = transfer.files;
      if (!second && first.name.endsWith(".safetensors")) void app.takeOver().then(() => openWeights(first));
      else if (aim === this.#clean) cleanPicture(first);
      else if (aim === this.#tryOut) void tryPicture(first);
      else void bringImages(dropped(transfer));
    });
  }

  /** @param {DragEvent} event */
  #aim({ clientX }) {
    const zones = [this.#train, this.#clean, this.#tryOut].filter(({ hidden }) => !hidden);
    return (!this.hidden && zones[Math.floor((zones.length * clientX) / (innerWidth + 1))]) || this.#train;
  }
}

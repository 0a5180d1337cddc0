import { app } from "../app.js";
import { backend } from "../backend.js";
import { Refusal } from "../errors.js";

/** @import { Cleaned, HeldPicture, Options } from "../types.js" */
/** @import { Layer, Region } from "./wipe.js" */

/** A picture up to this size is always cleaned whole. Of a larger one, only what is in view is. */
export const SMALL_PIXELS = 1.2e6;
const MOST_SHRINK = 64; // the server's limit

/** @typedef {{ region: Region, shrink: number }} Part */
/** @typedef {(doing: string, fraction?: number) => void} Report */

/** A picture that the back end holds. It is sent again if it has been forgotten there. */
export class Picture {
  /** @param {File | undefined} file none, for the built-in photograph @param {HeldPicture} about */
  constructor(file, about) {
    this.file = file;
    this.about = about;
  }

  /** @param {File | undefined} file @param {Report} report @param {AbortSignal} signal */
  static async open(file, report, signal) {
    const limit = app.catalogue.limits.picture_bytes;
    if (file && file.size > limit) throw new Refusal(`a picture's file may be ${limit / 2 ** 20} MB at most`);
    return new Picture(file, await backend.holdPicture(file, report, signal));
  }

  close() {
    backend.dropPicture(this.about.id).catch(() => {}); // it is forgotten in time anyway
  }

  /** @template T @param {(id: string) => Promise<T>} ask @param {Report} report @param {AbortSignal} signal */
  async #ask(ask, report, signal) {
    try {
      return await ask(this.about.id);
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 404)) throw error;
      await backend.state(app.state.id); // unless it is the session that has gone
      this.about = await backend.holdPicture(this.file, report, signal);
      return ask(this.about.id);
    }
  }

  /** @param {Options} options @param {Report} report @param {AbortSignal} signal */
  judge(options, report, signal) {
    return this.#ask((id) => backend.judgePicture(app.state.id, id, options), report, signal);
  }

  /** @param {Options} options @param {Report} report @param {AbortSignal} signal */
  clean(options, report, signal) {
    return this.#ask((id) => backend.cleanPicture(app.state.id, id, options, report, signal), report, signal);
  }

  /** @param {Options & Part} options @param {Report} report @param {AbortSignal} signal @returns {Promise<Layer & Cleaned>} */
  async layer(options, report, signal) {
    const cleaned = await this.clean(options, report, signal);
    return { ...cleaned, region: options.region, shrink: options.shrink, image: await createImageBitmap(cleaned.png) };
  }

  /** @param {number} [shrink] @returns {Part} */
  whole(shrink = 1) {
    return { region: [0, 0, this.about.width, this.about.height], shrink: Math.min(MOST_SHRINK, shrink) };
  }

  /**
   * The part to ask for: the present one if that will do, or else what is in view and a little more.
   * @param {Region} seen @param {number} zoom @param {Part} [present]
   * @returns {Part}
   */
  partFor([left, top, width, height], zoom, present) {
    const all = this.about;
    const shrink = Math.min(MOST_SHRINK, Math.max(1, Math.round(1 / zoom / Math.min(1.5, devicePixelRatio))));
    const [x, y, across, down] = present?.region ?? [0, 0, 0, 0];
    const covered = x <= left && y <= top && x + across >= left + width && y + down >= top + height;
    if (all.width * all.height <= SMALL_PIXELS) return this.whole();
    if (present?.shrink === shrink && covered) return present;
    const more = 48 * shrink;
    const corner = [Math.max(0, left - more), Math.max(0, top - more)];
    const end = [Math.min(all.width, left + width + more), Math.min(all.height, top + height + more)];
    return { region: [corner[0], corner[1], end[0] - corner[0], end[1] - corner[1]], shrink };
  }
}

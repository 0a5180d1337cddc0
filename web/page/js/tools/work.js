import { button, make, setText } from "../dom.js";

/** @import { Report } from "./picture.js" */

const SHOWN_AFTER_MS = 500;

/** One piece of work at a time, with its progress and a button to cancel it once it has taken a while. */
export class Work {
  #doing = make("span");
  #bar = make("progress", { ariaLabel: "Progress" });
  element = make("div", { className: "work", hidden: true }, this.#doing, this.#bar);
  /** @type {AbortController | undefined} */
  #present;

  /** @param {() => void} oncancel */
  constructor(oncancel) {
    const cancel = () => {
      this.stop();
      oncancel();
    };
    this.element.append(button("Cancel", cancel));
  }

  get busy() {
    return Boolean(this.#present);
  }

  stop() {
    this.#present?.abort();
    this.#present = undefined;
    this.element.hidden = true;
  }

  /**
   * Stops what is under way, and does something else. That comes to nothing if it is stopped in turn.
   * @template T
   * @param {string} doing
   * @param {(report: Report, signal: AbortSignal) => Promise<T>} job
   * @returns {Promise<T | undefined>}
   */
  async do(doing, job) {
    this.stop();
    const { signal } = (this.#present = new AbortController());
    /** @type {Report} */
    const report = (now, fraction) => {
      if (signal.aborted) return;
      setText(this.#doing, `${now}…`);
      if (fraction === undefined) this.#bar.removeAttribute("value");
      else this.#bar.value = fraction;
    };
    report(doing);
    const timer = setTimeout(() => signal.aborted || (this.element.hidden = false), SHOWN_AFTER_MS);
    try {
      const result = await job(report, signal);
      return signal.aborted ? undefined : result;
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      clearTimeout(timer);
      if (!signal.aborted) this.stop();
    }
  }
}

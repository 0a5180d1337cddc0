import { app, Part } from "./app.js";
import { iconButton, inColourOf, make, rebuild, setText } from "./dom.js";

const NOTICE_MS = 9000;

/** Messages over the foot of the page: the latest notice or error, and what has gone wrong with a run. */
export class Notices extends Part {
  #latest = make("div");
  #troubles = make("div");
  #warning = make("div", { className: "warning" });
  #timer = 0;
  /** @type {Set<string>} */
  #dismissed = new Set();

  build() {
    const clear = () => this.#latest.replaceChildren();
    this.append(this.#warning, this.#troubles, this.#latest);
    app.addEventListener("notice", (event) => {
      const { text, isError } = /** @type {CustomEvent<{ text: string, isError: boolean }>} */ (event).detail;
      this.#latest.replaceChildren(...(text ? [notice(isError ? "error" : "", clear, text)] : []));
      clearTimeout(this.#timer);
      if (!isError) this.#timer = setTimeout(clear, NOTICE_MS);
    });
    // An error stays to be read, until the visitor tries something else.
    addEventListener("click", ({ target }) => target instanceof HTMLButtonElement && this.#latest.querySelector(".error") && clear(), true);
  }

  update() {
    const { warning } = app.state;
    rebuild(this.#warning, warning ?? "", () => (warning ? [notice("error", () => this.#warning.replaceChildren(), warning)] : []));
    // Runs with the same kind of trouble share a message, whatever its numbers.
    const troubled = (app.state.runs ?? []).map((run, index) => ({ ...run, index })).filter(({ trouble }) => trouble);
    const kinds = Map.groupBy(troubled, ({ trouble = "" }) => trouble.replace(/\d+/g, ""));
    this.#dismissed = new Set([...this.#dismissed].filter((kind) => kinds.has(kind)));
    const shown = [...kinds].filter(([kind]) => !this.#dismissed.has(kind));
    // The numbers change in place, so that the button holds still to be pressed.
    const source = shown.map(([kind, [{ name, index }]]) => [kind, name, index]);
    rebuild(this.#troubles, source, () =>
      shown.map(([kind, [{ name, index }]]) => {
        const dismiss = () => {
          this.#dismissed.add(kind);
          this.update();
        };
        return inColourOf(notice("trouble", dismiss, make("b", {}, `${name}: `), make("span")), index);
      }),
    );
    this.#troubles.querySelectorAll("span").forEach((words, i) => {
      const [first, ...others] = shown[i][1];
      setText(words, first.trouble + (others.length > 0 ? ` Likewise ${others.map(({ name }) => name).join("; ")}.` : ""));
    });
  }
}

/** @param {string} kind @param {() => void} dismiss @param {...(Node | string)} content */
function notice(kind, dismiss, ...content) {
  return make("div", { className: `notice ${kind}` }, make("p", {}, ...content), iconButton("close", "Dismiss", dismiss));
}

import { app, Part } from "./app.js";
import { iconButton, inColourOf, make, rebuild, setText } from "./dom.js";

const NOTICE_MS = 9000;

/** Messages over the foot of the page: the latest notice or error, and what has gone wrong with a run. */
export class Notices extends Part {
  #latest = make("div");
  #troubles = make("div");
  #warning = make("div");
  #timer = 0;
  /** @type {Set<string>} */
  #dismissed = new Set();

  build() {
    this.append(this.#warning, this.#troubles, this.#latest);
    app.addEventListener("notice", (event) => {
      const { text, isError } = /** @type {CustomEvent<{ text: string, isError: boolean }>} */ (event).detail;
      this.#say(text, isError);
    });
    // An error stays to be read, until the visitor tries something else.
    addEventListener(
      "click",
      ({ target }) => target instanceof HTMLButtonElement && this.#latest.querySelector(".error") && this.#say(""),
      true,
    );
  }

  /** @param {string} text */
  #say(text, isError = false) {
    const clear = () => this.#say("");
    this.#latest.replaceChildren(...(text ? [notice(isError ? "error" : "", clear, text)] : []));
    this.#warning.hidden = isError; // a refusal mostly has the warning's reason, so it stands in for it
    clearTimeout(this.#timer);
    if (text && !isError) this.#timer = setTimeout(clear, NOTICE_MS);
  }

  update() {
    const { warning } = app.state;
    rebuild(this.#warning, warning ?? "", () => (warning ? [notice("error", () => this.#warning.replaceChildren(), warning)] : []));
    // Runs with the same kind of trouble share a message, whatever its numbers.
    const troubled = (app.state.runs ?? []).map((run, index) => ({ ...run, index })).filter(({ trouble }) => trouble);
    const kindOf = (/** @type {{ trouble?: string }} */ { trouble = "" }) => trouble.replace(/\d+/g, "");
    const kinds = new Map(troubled.map(kindOf).map((kind) => [kind, troubled.filter((run) => kindOf(run) === kind)]));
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

import { app, Part } from "./app.js";
import { button, iconButton, inColourOf, make, rebuild, setText } from "./dom.js";

/** @import { Command } from "./types.js" */

/**
 * A message that lasts for as long as the state gives its reason.
 * @typedef {object} Standing
 * @property {string} kind the same while only the numbers change
 * @property {string} text
 * @property {number} [run]
 * @property {{ label: string, command: Command }} [offer] what the owner can do about it
 */

const NOTICE_MS = 9000;

/** Messages over the foot of the page: the latest notice or error, and what has gone wrong with a run. */
export class Notices extends Part {
  #latest = make("div");
  #standing = make("div");
  #warning = make("div");
  #timer = 0;
  /** @type {Set<string>} */
  #dismissed = new Set();

  build() {
    this.append(this.#warning, this.#standing, this.#latest);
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
    this.#latest.replaceChildren(...(text ? [notice(isError ? "error" : "", clear, [text])] : []));
    this.#warning.hidden = isError; // a refusal mostly has the warning's reason, so it stands in for it
    clearTimeout(this.#timer);
    if (text && !isError) this.#timer = setTimeout(clear, NOTICE_MS);
  }

  update() {
    const { warning, runs } = app.state;
    rebuild(this.#warning, warning ?? "", () => (warning ? [notice("error", () => this.#warning.replaceChildren(), [warning])] : []));
    const all = runs ? [...troubles(), ...reminders()] : [];
    this.#dismissed = new Set(all.map(({ kind }) => kind).filter((kind) => this.#dismissed.has(kind)));
    const shown = all.filter(({ kind }) => !this.#dismissed.has(kind));
    // The numbers change in place, so that the buttons hold still to be pressed.
    const source = shown.map(({ kind, run, offer }) => [kind, run, runs[run ?? -1]?.name, offer]);
    rebuild(this.#standing, source, () => shown.map((message) => this.#element(message)));
    this.#standing.querySelectorAll("span").forEach((words, i) => setText(words, shown[i].text));
  }

  /** @param {Standing} message */
  #element({ kind, run, offer }) {
    const dismiss = () => {
      this.#dismissed.add(kind);
      this.update();
    };
    const offers = offer ? [button(offer.label, () => app.train(offer.command), { className: "primary" })] : [];
    if (run === undefined) return notice("reminder", dismiss, [make("span")], ...offers);
    return inColourOf(notice("trouble", dismiss, [make("b", {}, `${app.state.runs[run].name}: `), make("span")], ...offers), run);
  }
}

/** Runs with the same kind of trouble share a message, whatever its numbers. @returns {Standing[]} */
function troubles() {
  const { runs, owner } = app.state;
  const kinds = runs.map(({ trouble = "" }) => trouble.replace(/\d[\d.,]*/g, ""));
  return [...new Set(kinds)].filter(Boolean).map((kind) => {
    const alike = [...runs.keys()].filter((run) => kinds[run] === kind);
    const [{ trouble = "", remedy }, ...others] = alike.map((run) => runs[run]);
    const mended = [...runs.keys()].filter((run) => alike.includes(run) || runs[run].remedy === remedy); // one cause may have two effects
    const offer = owner && remedy ? { label: remedy, command: { type: "remedy", runs: mended } } : undefined;
    const likewise = others.length > 0 ? ` Likewise ${others.map(({ name }) => name).join("; ")}.` : "";
    return { kind, run: alike[0], offer, text: trouble.replace(` ${offer?.label}.`, "") + likewise };
  });
}

/** @returns {Standing[]} */
function reminders() {
  const { untried, thinned, owner } = app.state;
  const offer = owner ? { label: "Train again with it", command: { type: "reset", present: true } } : undefined;
  return [...(untried ? [{ kind: "untried", text: untried, offer }] : []), ...(thinned ? [{ kind: "thinned", text: thinned }] : [])];
}

/** @param {string} kind @param {() => void} dismiss @param {(Node | string)[]} words @param {...Node} offers */
function notice(kind, dismiss, words, ...offers) {
  const body = make("div", {}, make("p", {}, ...words), ...offers);
  return make("div", { className: `notice ${kind}` }, body, iconButton("close", "Dismiss", dismiss));
}

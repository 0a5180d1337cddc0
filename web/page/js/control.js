import { app, Part } from "./app.js";
import { make, same } from "./dom.js";
import { widgets } from "./widgets.js";

/** @import { Value } from "./types.js" */
/** @import { Widget, WidgetMaker } from "./widgets.js" */

/**
 * @typedef {object} Options
 * @property {number} [run] the run that it belongs to; otherwise it sets them all
 * @property {WidgetMaker} [widget]
 * @property {() => Value} [read]
 * @property {(value: Value) => void} [write]
 */

/** One setting, built from its declaration: a label, an input and a line of help. */
export class Control extends Part {
  #setting;
  #options;
  /** @type {Widget} */
  #widget;
  #inputs = make("fieldset");
  #compared = make("span", { className: "compared" }, "differs by run");
  /** @type {Value | undefined} what the widget is known to show */
  #shown;

  /** @param {string} name @param {Options} [options] */
  constructor(name, options = {}) {
    super();
    const { run, write = (value) => app.set(() => ({ [name]: value }), name, run) } = (this.#options = options);
    // A change to one run restarts it if it has ended, so its slider waits to be let go.
    this.#setting = { ...app.setting(name), ...(run === undefined ? {} : { live: false }) };
    this.#widget = (options.widget ?? widgets[this.#setting.kind])(this.#setting, (value) => {
      // A refused value must give way to the real one again.
      if (!same(value, this.#read()) || app.editing) write(value);
      this.#shown = undefined;
    });
  }

  #read() {
    return this.#options.read ? this.#options.read() : app.value(this.#setting.name, this.#options.run);
  }

  /** Strides and skips wait for convolutions, and one list of strides fits only one list of those. */
  #idle() {
    const [{ name }, { run }] = [this.#setting, this.#options];
    if (!["strides", "skips"].includes(name)) return false;
    if (run !== undefined) return !app.convolves(run);
    return app.state.runs.some((_, each) => !app.convolves(each)) || (name === "strides" && app.differs("conv"));
  }

  build() {
    const { name, label, help, live } = app.setting(this.#setting.name);
    const title = make("span", { className: "name", title: live ? "Applies at once" : "Restarts training" }, label);
    if (live && name !== "name") title.append(make("small", {}, "live"));
    this.dataset.setting = name;
    this.#inputs.append(...this.#widget.elements);
    this.append(title, this.#compared, this.#inputs, make("p", { className: "help" }, help));
  }

  update() {
    const { run, read } = this.#options;
    if (run !== undefined && run >= app.state.runs.length) return;
    const compared = run === undefined && !read && app.differs(this.#setting.name);
    this.hidden = !app.applies(this.#setting.name) || this.#idle();
    this.#compared.hidden = !compared;
    this.classList.toggle("differs", compared);
    this.#inputs.hidden = compared;
    if (!app.editing && !same(this.#read(), this.#shown)) this.#widget.show((this.#shown = this.#read()));
    if (!app.editing) this.#widget.refresh?.();
  }
}

import { app, Part } from "./app.js";
import { Control } from "./control.js";
import { make, setText } from "./dom.js";
import { checkbox, chips } from "./widgets.js";

/** @import { Value } from "./types.js" */

const NAMES = ["noise", "level"];

/** The noise. It sets the test noise too, so that the pictures follow at once, unless that is held. */
export class Noise extends Part {
  #held = false;
  #lock = make("input", { type: "checkbox", onchange: () => this.#setLock() });
  #level = make("fieldset");
  #note = make("p", { className: "help" });
  #test = make("div");
  #vary = new Control("vary", { widget: checkbox });
  #told = new Control("told", { widget: checkbox });

  build() {
    const [kind, level] = NAMES.map((name) => {
      const read = () => app.value(app.differs(name) ? `test_${name}` : name);
      return new Control(name, { read, write: (value) => this.#write(name, value), widget: name === "noise" ? chips : undefined });
    });
    this.#level.append(level, this.#vary, this.#told);
    this.#test.append(...NAMES.map((name) => new Control(`test_${name}`)));
    const title = "Test on other noise than the networks train on";
    this.append(kind, this.#level, this.#note, make("label", { className: "check", title }, this.#lock, "Hold the test noise"), this.#test);
  }

  /** Where the runs differ, each keeps its own noise and only the test's is set. @param {string} name @param {Value} value */
  #write(name, value) {
    const held = this.#lock.checked;
    void app.set(() => {
      const set = Object.fromEntries(NAMES.map((other) => [`test_${other}`, app.value(`test_${other}`)]));
      if (!app.differs(name)) set[name] = value;
      if (!held || app.differs(name)) set[`test_${name}`] = value;
      return set;
    }, name);
  }

  #apart() {
    return NAMES.filter((name) => !app.differs(name) && app.value(name) !== app.value(`test_${name}`));
  }

  #setLock() {
    this.#held = this.#lock.checked;
    const rejoined = () => Object.fromEntries(this.#apart().map((name) => [`test_${name}`, app.value(name)]));
    if (!this.#held && (app.editing || this.#apart().length > 0)) void app.set(rejoined);
    this.update();
  }

  update() {
    if (!app.editing) this.#lock.checked = this.#held || this.#apart().length > 0;
    this.#test.hidden = !this.#lock.checked;
    this.#level.disabled = !app.differs("noise") && app.value("noise") === "none";
    const compared = NAMES.find((name) => app.differs(name));
    this.#note.hidden = !compared;
    setText(this.#note, `Each run trains on its own ${compared}, so this sets the test's.`);
  }
}

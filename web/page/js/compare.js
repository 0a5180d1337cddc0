import { app, Part } from "./app.js";
import { Control } from "./control.js";
import { button, inColourOf, make, rebuild, same } from "./dom.js";

/** @import { Setting, Value, Values } from "./types.js" */

const CODE_SIZES = [2, 8, 32, 128, 16, 64, 4, 256];

/** The runs, and what sets them apart. */
export class Compare extends Part {
  #subject = "layers";
  /** The run whose editor is open, or -1. */
  #open = -1;
  #choice = make("select", { ariaLabel: "The setting to compare", onchange: () => this.#compareBy(this.#choice.value) });
  #chips = make("div", { className: "chips runs" });
  #editor = make("div", { className: "run-editor" });

  build() {
    const help = make("p", { className: "help" }, "Every run sees the same images. Click one to change it.");
    this.append(
      make("div", { className: "line" }, make("span", { className: "name" }, "Compare"), this.#choice),
      this.#chips,
      this.#editor,
      help,
    );
  }

  update() {
    const { runs } = app.state;
    const differing = differingNames();
    const subjects = app.catalogue.settings.filter(({ per_run, name }) => per_run && name !== "name" && app.applies(name));
    const found = subjects.find(({ name }) => differing.includes(name));
    if (found && !differing.includes(this.#subject) && !app.editing) this.#subject = found.name;
    if (!app.applies(this.#subject)) this.#subject = "layers";
    if (this.#open >= runs.length) this.#open = -1;

    const label = (/** @type {Setting} */ s) => (s.name === "layers" ? "Bottleneck size" : s.label);
    rebuild(this.#choice, [subjects.length, this.#subject], () =>
      subjects.map((s) => new Option(label(s), s.name, false, s.name === this.#subject)),
    );
    rebuild(this.#chips, [runs.map(({ name }) => name), this.#open], () => [
      ...runs.map(({ name }, run) =>
        inColourOf(
          button(name, () => this.#toggle(run), { ariaExpanded: String(run === this.#open) }),
          run,
        ),
      ),
      button("+ Add", () => this.#add(this.#subject), { className: "add", disabled: runs.length >= app.catalogue.limits.runs }),
    ]);
    const editable = [...new Set([this.#subject, ...differing.filter((name) => name !== "name"), "name"])];
    inColourOf(this.#editor, this.#open).hidden = this.#open < 0;
    rebuild(this.#editor, [this.#open, editable, runs.length], () => {
      if (this.#open < 0) return [];
      const remove = button("Remove this run", () => this.#remove(this.#open), { disabled: runs.length === 1 });
      return [...editable.map((name) => new Control(name, { run: this.#open })), remove];
    });
  }

  /** @param {number} run */
  #toggle(run) {
    this.#open = this.#open === run ? -1 : run;
    app.look({ run });
  }

  /** Varies one setting, with the chosen run's layers. What the runs differed in before goes back to the top level's. @param {string} name */
  #compareBy(name) {
    const { contrast, choices = [] } = app.setting(name);
    const values = contrast ?? choices.map(({ value }) => value);
    [this.#subject, this.#open] = [name, -1];
    void app.set(() => ({ layers: app.value("layers"), name: null, runs: values.map((value) => ({ [name]: value })) }));
  }

  /** @param {string} subject */
  #add(subject) {
    this.#replaceRuns(() => withAnother(subject));
  }

  /** @param {number} run */
  #remove(run) {
    this.#replaceRuns(() => overrides().filter((_, other) => other !== run));
  }

  /** @param {() => Values[]} runs */
  #replaceRuns(runs) {
    void app.set(() => ({ runs: runs() }));
    this.#open = -1;
    this.update();
  }
}

/** The runs, and one like the chosen one but for a value that none of them has. @param {string} subject @returns {Values[]} */
function withAnother(subject) {
  const runs = overrides();
  const used = runs.map((_, run) => app.value(subject, run));
  const offered = candidates(app.setting(subject));
  const value = offered.find((candidate) => !used.some((other) => same(other, candidate))) ?? offered[0];
  return [...runs.map((run, i) => ({ ...run, [subject]: used[i] })), { ...runs[app.view.run], name: null, [subject]: value }];
}

const differingNames = () => app.catalogue.settings.filter(({ name, per_run }) => per_run && app.differs(name)).map(({ name }) => name);

/** What each run sets for itself now, live edits included. @returns {Values[]} */
function overrides() {
  const { runs } = app.state.experiment;
  const names = [...new Set([...differingNames(), ...runs.flatMap(Object.keys)])];
  return runs.map((_, run) => Object.fromEntries(names.map((name) => [name, app.value(name, run)])));
}

/** The values for a new run, likeliest first. @param {Setting} setting @returns {Value[]} */
function candidates({ name, contrast = [], choices = [], stops = [] }) {
  if (name === "layers") return CODE_SIZES.map((size) => [...app.run.settings.layers.slice(0, -1), size]);
  return [...contrast, ...choices.map(({ value }) => value), ...stops];
}

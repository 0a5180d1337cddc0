import { app, Part } from "./app.js";
import { Control } from "./control.js";
import { button, inColourOf, make, rebuild } from "./dom.js";

/** @import { Command } from "./types.js" */

/** @type {Record<string, string>} */
const LABELS = { layers: "Bottleneck size", conv: "Kind of network" };

/** @param {string} name */
const labelOf = (name) => LABELS[name] ?? app.setting(name).label;

/** The settings that make a kind of network. */
const FORM = ["conv", "strides", "layers", "skips"];

/** The runs, and what sets them apart. */
export class Compare extends Part {
  /** The run whose editor is open, or -1. */
  #open = -1;
  /** What was last compared, which a lone run can still be told apart by. */
  #subject = "layers";
  #choice = make("select", { ariaLabel: "The setting to compare" });
  #chips = make("div", { className: "chips runs" });
  #editor = make("div", { className: "run-editor" });

  build() {
    this.#choice.onchange = () => this.#replaceRuns({ type: "compare", setting: this.#choice.value, run: app.view.run });
    const help = make("p", { className: "help" }, "Every run sees the same images. Click one to change it.");
    this.append(
      make("div", { className: "line" }, make("span", { className: "name" }, "Compare"), this.#choice),
      this.#chips,
      this.#editor,
      help,
    );
  }

  update() {
    const { runs, compared } = app.state;
    if (!compared.includes(this.#subject)) this.#subject = compared[0] ?? this.#subject;
    if (app.differs("conv") && FORM.includes(this.#subject)) this.#subject = "conv";
    if (!app.applies(this.#subject)) this.#subject = "layers";
    if (this.#open >= runs.length) this.#open = -1;
    this.#updateChoice();

    const add = () => this.#replaceRuns({ type: "add", setting: this.#subject, run: app.view.run });
    rebuild(this.#chips, [runs.map(({ name }) => name), this.#open], () => [
      ...runs.map(({ name }, run) =>
        inColourOf(
          button(name, () => this.#toggle(run), { ariaExpanded: String(run === this.#open) }),
          run,
        ),
      ),
      button("+ Add", add, { className: "add", disabled: runs.length >= app.catalogue.limits.runs }),
    ]);
    const editable = [...new Set([...(this.#subject === "conv" ? FORM : [this.#subject]), ...compared, "name"])];
    inColourOf(this.#editor, this.#open).hidden = this.#open < 0;
    rebuild(this.#editor, [this.#open, editable, runs.length], () => {
      const run = this.#open;
      const remove = button("Remove this run", () => this.#replaceRuns({ type: "remove", run }), { disabled: runs.length === 1 });
      return run < 0 ? [] : [...editable.map((name) => new Control(name, { run })), remove];
    });
  }

  /** The menu names only the comparison that is running. */
  #updateChoice() {
    const compared = app.state.compared.filter((name) => name === "conv" || !(app.differs("conv") && FORM.includes(name)));
    const names = app.catalogue.settings.filter((s) => s.per_run && s.group !== "run" && app.applies(s.name)).map(({ name }) => name);
    const other = new Option(compared.map(labelOf).join(" and ") || "Choose…", "");
    rebuild(this.#choice, [names, compared], () => [
      ...(compared.length === 1 && names.includes(compared[0]) ? [] : [Object.assign(other, { disabled: true })]),
      ...names.map((name) => new Option(labelOf(name), name)),
    ]);
    const value = this.#choice.options[0].disabled ? "" : compared[0];
    if (!app.editing && (this.#choice.value !== value || this.#choice.selectedIndex < 0)) this.#choice.value = value;
  }

  /** @param {number} run */
  #toggle(run) {
    this.#open = this.#open === run ? -1 : run;
    app.look({ run });
  }

  /** @param {Command} command */
  #replaceRuns(command) {
    this.#open = -1;
    void app.send(() => ({ ...command, run: Math.min(Number(command.run), app.state.runs.length - 1) }));
    this.update();
  }
}

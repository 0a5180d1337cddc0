import { app } from "../app.js";
import { closeDialog } from "../dialog.js";
import { button, fileButton, make, rebuild, same, setText } from "../dom.js";
import { save } from "../download.js";
import { isTemporary, reasonOf } from "../errors.js";
import { capitalised, grouped } from "../words.js";
import { Picture, SMALL_PIXELS } from "./picture.js";
import { difference, Wipe } from "./wipe.js";
import { Work } from "./work.js";

/** @import { Cleaned, Options, Verdict } from "../types.js" */
/** @import { Part, Report } from "./picture.js" */
/** @import { Layer } from "./wipe.js" */

/**
 * Something to ask the back end for. While training moves its `version` on, the last answer is still worth showing.
 * @typedef {{ name: string, options: Options, version?: unknown }} Need
 */

const NOISES = { gaussian: "Gaussian", grain: "smeared", "salt-and-pepper": "salt & pepper" };
const [OVERVIEW_SIDE, SETTLE_MS, RETRY_MS] = [600, 120, 4000];
/** During training the picture rests this many times as long as it took, so that cleaning never takes over. */
const [REST_FACTOR, LEAST_REST_MS] = [3, 150];

/** @param {string} label @param {Record<string, string>} choices @param {() => void} onchange */
const choice = (label, choices, onchange) =>
  make("select", { ariaLabel: label, onchange }, ...Object.entries(choices).map(([value, text]) => new Option(text, value)));

const lessonStep = () => (app.state.lesson ? `${app.state.lesson.name} ${app.state.lesson.step}` : "");

/** Says so if the picture is not yet as clean as this network can make it. */
function unfinished() {
  const { status, step } = app.state;
  if (status === "running") return "The picture follows the network as it learns.";
  if (step === 0) return "This network has not been trained yet.";
  return status === "paused" ? "Training is paused before its end, so this may not be the network's best." : "";
}

/** Cleans a picture of the visitor's. There is one, which outlasts any change of data or network. */
class Cleaning {
  /** @type {Picture | undefined} */
  #picture;
  /** @type {Part | undefined} */
  #part;
  /** @type {Record<string, Need>} what the present answers were asked with */
  #answered = {};
  /** @type {Record<string, (Layer & Cleaned) | undefined>} */
  #layers = {};
  /** @type {Verdict | undefined} */
  #verdict;
  /** @type {{ of: Layer, layer: Layer } | undefined} */
  #removed;
  /** @type {Need | undefined} */
  #asking;
  /** @type {{ why: string, under: unknown } | undefined} nothing is asked for until the visitor wants something else */
  #halt;
  #timer = 0;
  #restsUntil = 0;
  /** @type {string | undefined} the step of a lesson at which the picture was opened, or "" outside one */
  #openedAt;

  #changed = () => this.update();
  #work = new Work(() => this.#stop("Cancelled."));
  #wipe = new Wipe(() => this.#later(SETTLE_MS));
  #about = make("p", { className: "facts" });
  #advice = make("p", { role: "status" });
  #offer = button("Train one that suits", () => this.#train(), { className: "primary" });
  #again = button("Try again", () => this.#resume());
  #adding = make("input", { type: "checkbox", onchange: this.#changed });
  #noise = choice("Noise to add", NOISES, this.#changed);
  #level = make("input", { type: "number", ariaLabel: "Level to add", min: "0.01", max: "1", step: "0.01", onchange: this.#changed });
  #left = choice("Left side", { input: "Input", blur: "Best blur", median: "Best median" }, this.#changed);
  #right = choice("Right side", { network: "Cleaned", removed: "Removed" }, this.#changed);
  #run = make("select", { ariaLabel: "The run that cleans", onchange: () => app.look({ run: this.#run.selectedIndex }) });
  #captions = [make("p", { className: "caption" }), make("p", { className: "caption right" })];
  #download = button("Download PNG", () => this.#save());

  constructor() {
    this.#wipe.element.append(...this.#captions, this.#work.element);
    const line = (/** @type {(Node | string)[]} */ ...parts) => make("div", { className: "line" }, ...parts);
    const zoom = make(
      "div",
      { className: "line zoom" },
      button("−", () => this.#wipe.stepZoom(-1), { ariaLabel: "Zoom out" }),
      button("+", () => this.#wipe.stepZoom(1), { ariaLabel: "Zoom in" }),
      button("Fit", () => this.#wipe.zoomTo(0)),
      button("1:1", () => this.#wipe.zoomTo(1)),
    );
    const choose = fileButton("Choose a picture…", { accept: "image/*,.npy" }, ([file]) => this.open(file));
    const adding = line(make("label", { className: "check" }, this.#adding, "Add noise"), this.#noise, this.#level);
    this.elements = [
      make("div", { className: "bar" }, line(choose, this.#download), this.#about, adding),
      make("div", { className: "bar advice" }, this.#advice, this.#offer, this.#again),
      this.#wipe.element,
      make("div", { className: "bar sides" }, this.#left, zoom, line(this.#run, this.#right)),
    ];
  }

  /** @param {File} [file] or else the built-in photograph, which is clean and so gets noise */
  async open(file) {
    [this.#openedAt, this.#asking, this.#halt] = [lessonStep(), undefined, undefined];
    this.#wipe.element.ariaBusy = "true";
    if (file) app.notify(""); // the refusal of an earlier one would cover the controls
    try {
      const picture = await this.#work.do("Sending", (report, signal) => Picture.open(file, report, signal));
      if (!picture) return;
      this.#picture?.close();
      [this.#picture, this.#part, this.#verdict, this.#answered, this.#layers] = [picture, undefined, undefined, {}, {}];
      [this.#adding.checked, this.#noise.value, this.#level.value] = [!file, "gaussian", "0.1"];
      this.#right.value = "network";
      this.#wipe.open(picture.about, picture.about.width * picture.about.height > SMALL_PIXELS ? 1 : 0);
      if (file) this.#wipe.element.scrollIntoView({ block: "nearest" }); // on a phone, it is below the controls
    } catch (error) {
      app.complain(error, `${file?.name ?? "The built-in photograph"} cannot be opened`);
    }
    this.update();
  }

  async #train() {
    const experiment = this.#verdict?.offer;
    await app.takeOver();
    await app.train({ type: "load", experiment });
  }

  async #save() {
    const [picture, options] = [this.#picture, this.#network];
    const name = `${picture?.file?.name.replace(/\.[^.]*$/, "") ?? "photograph"}-cleaned.png`;
    this.#asking = undefined;
    try {
      const cleaned = await this.#work.do("Cleaning", async (report, signal) => picture?.clean(options, report, signal));
      if (cleaned) save(cleaned.png, name);
    } catch (error) {
      app.complain(error, `${name} was not saved`);
    }
    this.update();
  }

  /** @returns {Options} */
  get #added() {
    return this.#adding.checked ? { noise: this.#noise.value, level: Math.min(1, Math.max(0.01, this.#level.valueAsNumber || 0.1)) } : {};
  }

  get #network() {
    return { ...this.#added, run: app.view.run, step: app.view.step };
  }

  /** All that the view is made of, in the order in which to ask. @param {Picture} picture @returns {Need[]} */
  #needs(picture) {
    const { id, revision, step } = app.state;
    const part = { ...this.#added, ...this.#part };
    const overview = picture.whole(Math.ceil(Math.max(picture.about.width, picture.about.height) / OVERVIEW_SIDE));
    const version = [id, revision, app.view.step < 0 && step];
    return [
      { name: "verdict", options: this.#network, version: [id, revision, step > 0, app.state.status, app.run.name, app.run.settings] },
      { name: "input", options: { ...part, method: "input" } },
      { name: "overview", options: { ...overview, method: "input" } },
      ...(this.#left.value === "input" ? [] : [{ name: "filter", options: { ...part, method: this.#left.value } }]),
      ...(this.#verdict?.cleans ? [{ name: "network", options: { ...part, ...this.#network }, version }] : []),
    ];
  }

  /** What the visitor has asked for, which training alone does not change. */
  get #wish() {
    return [this.#network, this.#part, this.#left.value, app.state.id, app.state.revision, app.online];
  }

  /** @param {number} milliseconds */
  #later(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#part = this.#picture?.partFor(this.#wipe.region, this.#wipe.zoom, this.#part);
      this.update();
    }, milliseconds);
  }

  /** @param {string} why */
  #stop(why) {
    [this.#halt, this.#asking] = [{ why, under: this.#wish }, undefined];
    this.update();
  }

  #resume() {
    this.#halt = undefined;
    this.update();
  }

  /** Asks for the next thing that is missing, and gives up on what is no longer wanted. @param {Picture} picture */
  #catchUp(picture) {
    const needs = this.#needs(picture);
    const isWanted = (/** @type {Need} */ { name, options }) => needs.some((need) => need.name === name && same(need.options, options));
    if (this.#asking && !isWanted(this.#asking)) this.#work.stop();
    const need = needs.find((need) => !same(need, this.#answered[need.name]));
    if (!need || this.#work.busy || this.#halt || document.hidden) return;
    const resting = need.name === "network" && app.state.status === "running" && isWanted(this.#answered.network ?? { options: {} });
    if (resting && performance.now() < this.#restsUntil) this.#later(this.#restsUntil - performance.now());
    else void this.#ask(picture, need);
  }

  /** @param {Picture} picture @param {Need} need */
  async #ask(picture, need) {
    const start = performance.now();
    const options = /** @type {Options & Part} */ (need.options);
    /** @type {(report: Report, signal: AbortSignal) => Promise<Verdict | (Layer & Cleaned)>} */
    const job = (...how) => (need.name === "verdict" ? picture.judge(options, ...how) : picture.layer(options, ...how));
    try {
      const asked = this.#work.do("Cleaning", job);
      this.#asking = need;
      const answer = await asked;
      if (!answer) return;
      if ("image" in answer) this.#layers[need.name] = answer;
      else this.#verdict = answer;
      [this.#answered[need.name], this.#asking] = [need, undefined];
      this.#restsUntil = performance.now() + Math.max(LEAST_REST_MS, REST_FACTOR * (performance.now() - start));
      this.update();
    } catch (error) {
      this.#stop(`${capitalised(reasonOf(error))}.`);
      const halt = this.#halt;
      if (isTemporary(error)) setTimeout(() => halt === this.#halt && this.#resume(), RETRY_MS);
      await app.catchUp(); // a refusal can overtake the state that explains it
    }
  }

  update() {
    if (!this.#wipe.element.isConnected) return;
    // Each step of a lesson speaks of the built-in photograph, with its usual noise.
    if (this.#openedAt === undefined || ![this.#openedAt, ""].includes(lessonStep())) return void this.open();
    if (!same(this.#halt?.under, this.#wish)) this.#halt = undefined;
    if (this.#picture && !this.#part) this.#part = this.#picture.partFor(this.#wipe.region, this.#wipe.zoom);
    if (this.#picture && this.#wipe.element.clientWidth) this.#catchUp(this.#picture);
    this.#showControls();
    this.#showLayers();
    const missing = this.#picture && this.#needs(this.#picture).some((need) => !same(need, this.#answered[need.name]));
    this.#wipe.element.ariaBusy = String(this.#work.busy || Boolean(missing && !this.#halt));
  }

  #showControls() {
    const [picture, verdict, names] = [this.#picture, this.#verdict, app.state.runs.map(({ name }) => name)];
    const { width = 0, height = 0, colour = false, estimate = "" } = picture?.about ?? {};
    const size = `${grouped(width)} × ${grouped(height)}, in ${colour ? "colour" : "grey"}`;
    const facts = picture?.file ? `${picture.file.name}: ${size}. It seems to have ${estimate}.` : `A built-in photograph: ${size}.`;
    setText(this.#about, picture ? facts : "Choose a picture, or drop one on the page.");
    const unscored = this.#adding.checked ? "" : "There is no score, since the clean picture is not known.";
    const fits = verdict ? unfinished() || unscored : "";
    setText(this.#advice, this.#halt?.why ?? (verdict?.misfit ? `${capitalised(verdict.misfit)}.` : fits));
    [this.#offer.hidden, this.#again.hidden] = [!verdict?.offer || Boolean(this.#halt), !this.#halt];
    this.#noise.disabled = this.#level.disabled = !this.#adding.checked;
    this.#download.disabled = this.#right.disabled = !verdict?.cleans;
    rebuild(this.#run, names, () => names.map((name) => new Option(name)));
    Object.assign(this.#run, { selectedIndex: app.view.run, hidden: names.length < 2 });
  }

  /** A layer is shown only while it is of what the controls say, though it may be of another part or an earlier step. @param {string} name */
  #layer(name) {
    const wanted = this.#picture && this.#needs(this.#picture).find((need) => need.name === name);
    const [now, then] = [wanted, this.#answered[name]].map((need) => need && { ...need.options, region: 0, shrink: 0, step: 0 });
    return now && same(now, then) ? this.#layers[name] : undefined;
  }

  #showLayers() {
    const [input, cleaned] = [this.#layer("input"), this.#layer("network")];
    const left = this.#left.value === "input" ? input : this.#layer("filter");
    const divided = Boolean(this.#verdict?.cleans);
    const level = Number(this.#added.level ?? this.#picture?.about.level);
    const gain = Math.min(16, Math.max(1, Math.round((0.2 * (cleaned?.shrink ?? 1)) / level)));
    const removing = this.#right.value === "removed";
    if (
      removing &&
      input &&
      cleaned &&
      this.#removed?.of !== cleaned &&
      same([input.region, input.shrink], [cleaned.region, cleaned.shrink])
    )
      this.#removed = { of: cleaned, layer: difference(input, cleaned, gain) };
    const right = removing ? cleaned && this.#removed?.layer : cleaned;
    const scored = (/** @type {Layer & Cleaned} */ { name, psnr, region }) => {
      const where = same(region, this.#picture?.whole().region) ? "" : " in this part";
      return psnr === undefined ? name : `${name}: ${psnr.toFixed(1)} dB${where}`;
    };
    const captions = [left ? scored(left) : "", cleaned ? (removing ? `removed${gain > 1 ? `, × ${gain}` : ""}` : scored(cleaned)) : ""];
    captions.forEach((text, side) => setText(this.#captions[side], text));
    this.#wipe.element.dataset.step = String(cleaned?.step ?? "");
    const alt = `The picture. ${captions.map((text, side) => text && `On the ${side ? "right" : "left"}, ${text}.`).join(" ")}`;
    this.#wipe.show({ overview: this.#layer("overview"), left, right, divided }, alt);
  }
}

/** @type {Cleaning | undefined} */
let tool;

/** @returns {Cleaning} */
export const cleaning = () => (tool ??= new Cleaning());

/** Opens this tool on a picture of the visitor's. @param {File} file */
export function cleanPicture(file) {
  closeDialog();
  void cleaning().open(file);
  app.look({ tool: "cleaning" });
}

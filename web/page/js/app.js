// What every part of the page shares: the session's state, and what this viewer has chosen to look at.

import { backend } from "./backend.js";
import { Connection } from "./connection.js";
import { same } from "./dom.js";
import { reasonOf } from "./errors.js";
import { Queue } from "./queue.js";

/** @import { Catalogue, Command, State, Value, Values } from "./types.js" */

/** The places on the page that hold figures with tabs. */
export const CARDS = ["images", "errors", "filters", "inside"];

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

class App extends EventTarget {
  /** Both are loaded before any part of the page is defined. */
  catalogue = /** @type {Catalogue} */ ({});
  state = /** @type {State} */ ({});
  online = true;
  view = {
    run: 2,
    image: -1,
    layer: 1,
    decoder: false,
    baselines: false,
    /** A step on the timeline, or -1 for the present. */
    step: -1,
    /** @type {Record<string, string>} the figure that each card shows */
    tabs: {},
    /** @type {string[]} the cards that a lesson or a slide points at */
    lit: [],
    /** @type {string[] | undefined} during a prediction, all that may be seen */
    unveiled: undefined,
    formulas: false,
    /** @type {import("./types.js").Diagram | undefined} of the network whose pictures are shown */
    diagram: undefined,
    /** @type {import("./notation.js").Notation} */
    notation: "playground",
    presenting: false,
    /** The settings are shown while presenting, or raised over the figures on a phone. */
    adjusting: false,
    dark: (sessionStorage.getItem("dark") ?? String(darkScheme.matches)) === "true",
    // The open tool, and what has been chosen in the tools.
    tool: "",
    /** @type {Record<number, number>} the unit that is looked at, by run */
    units: {},
    to: -1,
    stage: 0,
    x: 0.5,
    y: 0.5,
    /** The visitor's own picture, as the server has fitted it to the data. */
    picture: "",
  };

  connection = new Connection({
    state: (state) => this.#receive(state),
    online: (online) => {
      this.online = online;
      this.#rejoined = online;
      this.#announce();
    },
    gone: () => this.#startAgain(),
    refused: (error) => this.complain(error, "The session cannot be rejoined yet"),
  });

  /** @type {Queue<boolean>} */
  #commands = new Queue(() => this.#announce());
  /** The next state may be older than the last, if the server has been cut off in between. */
  #rejoined = false;
  /** @type {Promise<void> | undefined} */
  #copying;
  /** @type {Promise<unknown> | undefined} */
  #catchingUp;

  constructor() {
    super();
    darkScheme.onchange = () => this.look({ dark: darkScheme.matches });
  }

  /** Starts a new session, which the server keeps once it is changed or shared. @param {string} experiment as JSON */
  async start(experiment, playing = !matchMedia("(prefers-reduced-motion: reduce)").matches) {
    this.join(await backend.createSession(experiment));
    if (playing) void this.send({ type: "play" });
  }

  startUsual() {
    return this.start(JSON.stringify(this.catalogue.presets[0].experiment));
  }

  /** Replaces a session that was never kept, or has been deleted. */
  async #startAgain() {
    const { experiment, status, data } = this.state;
    await (data.own ? this.startUsual() : this.start(JSON.stringify(experiment), status !== "paused"));
    this.notify("The server no longer has that session, so this is a new one.");
  }

  /** Moves on to a new session while this one is being deleted. @param {Promise<unknown>} deleting */
  async leave(deleting) {
    this.connection.leave();
    try {
      await deleting;
      await this.startUsual();
    } catch (error) {
      this.connection.join(this.state.id);
      throw error;
    }
  }

  /** Gives a viewer a copy of the session to carry on in. Going back returns to the original. */
  takeOver() {
    const copy = async () => {
      const state = await backend.copySession(this.state.id);
      history.pushState(null, "");
      this.join(state);
      this.notify("This is your own copy now.");
    };
    if (this.state.owner) return Promise.resolve();
    return (this.#copying ??= copy()
      .catch((error) => this.complain(error, "No copy was made"))
      .finally(() => (this.#copying = undefined)));
  }

  /** Trains the experiment that a command brings, unless it is refused. @param {Command} command */
  async train(command) {
    if (await this.send(command)) await this.send({ type: "play" });
  }

  /** @param {State} state */
  join(state) {
    history.replaceState(null, "", `?session=${state.id}`);
    this.connection.join(state.id);
    this.#receive(state);
  }

  /** Resolves once the state is as new as the server's, or the server cannot say. */
  catchUp() {
    return (this.#catchingUp ??= backend
      .state(this.state.id)
      .then(
        (state) => state.id === this.state.id && this.#receive(state),
        () => {},
      )
      .finally(() => (this.#catchingUp = undefined)));
  }

  /** @param {State} state */
  #receive(state) {
    const old = this.state;
    // An answer can overtake an older state that was already on its way.
    if (!this.#rejoined && old.id === state.id && (state.revision - old.revision || state.step - old.step) < 0) return;
    [this.state, this.#rejoined] = [state, false];
    if (state.inputs !== old.inputs) this.view.picture = "";
    if (!state.showcase.includes(this.view.image)) this.view.image = state.showcase[0];
    if (!state.showcase.includes(this.view.to)) this.view.to = state.showcase[3] ?? state.showcase[0];
    if (state.step < old.step || state.id !== old.id) this.view.step = -1;
    this.view.run = Math.min(this.view.run, state.runs.length - 1);
    this.#announce();
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }

  /** Changes what this viewer looks at. @param {Partial<App["view"]>} view */
  look(view) {
    Object.assign(this.view, view);
    this.view.run = Math.min(this.view.run, this.state.runs.length - 1);
    this.#announce();
  }

  /**
   * Brings figures forward and lights their cards, or opens a tool.
   * @param {string[]} names as a lesson's "show" gives them
   * @param {Partial<App["view"]>} [view]
   */
  point(names, view) {
    const kinds = this.catalogue.figures.filter(({ name, card }) => names.includes(name) && CARDS.includes(card));
    const formulas = names.includes("formulas");
    const lit = [...kinds.map(({ card }) => card), ...(formulas || names.includes("network") ? ["network"] : [])];
    const tool =
      names.find((name) => name !== "network" && !CARDS.includes(name) && this.catalogue.figures.some(({ card }) => card === name)) ?? "";
    const tabs = Object.fromEntries(kinds.map(({ card, name }) => [card, name]));
    this.look({ lit, tool, formulas, tabs, step: -1, ...view });
    document.querySelector(tool ? "ae-explore" : ".lit")?.scrollIntoView({ block: "nearest" });
  }

  /** Whether a figure means something for any run. @param {string} name */
  hasFigure(name) {
    return this.state.runs.some(({ figures }) => figures.includes(name));
  }

  /** @param {string} text @param {boolean} [isError] */
  notify(text, isError = false) {
    this.dispatchEvent(new CustomEvent("notice", { detail: { text, isError } }));
  }

  /** @param {unknown} error @param {string} [context] */
  complain(error, context = "Nothing was changed") {
    this.notify(`${context}: ${reasonOf(error)}.`.replace("?.", "?"), true);
  }

  /**
   * Sends a command once those before it are answered, tells the visitor what came of it, and returns whether it took effect.
   * @param {Command | (() => Command | undefined)} command a function, if it builds on the state, which is only current when its turn comes
   * @param {string} [subject] of waiting commands with one subject only the newest is sent, so a dragged slider builds no queue
   * @param {(error: unknown) => void} [failed]
   */
  send(command, subject = "", failed = (error) => this.complain(error)) {
    const { id } = this.state;
    const stillHere = () => id === this.state.id;
    return this.#commands.add(async () => {
      try {
        const ready = stillHere() && (typeof command === "function" ? command() : command);
        const state = ready && (await this.connection.send(ready));
        if (!state || !stillHere()) return false;
        this.#receive(state);
        if (state.notice) this.notify(state.notice);
        return true;
      } catch (error) {
        if (stillHere()) failed(error);
        return false;
      }
    }, subject);
  }

  /**
   * Changes settings, with whatever else they need.
   * @param {() => Record<string, Value | Values[]>} settings asked for when the command's turn comes
   * @param {string} [subject] as for `send`
   * @param {number} [run] all, if absent
   */
  set(settings, subject, run) {
    return this.send(() => ({ type: "set", set: settings(), run, suit: true }), subject && `${subject} of ${run}`);
  }

  /** Whether the state lags behind what the visitor has asked for. */
  get editing() {
    return this.#commands.busy;
  }

  /** The run that the single-run figures follow. */
  get run() {
    return this.state.runs[this.view.run];
  }

  /** @param {string} name */
  setting(name) {
    const setting = this.catalogue.settings.find((s) => s.name === name);
    if (!setting) throw new Error(`there is no setting ${name}`);
    return setting;
  }

  /**
   * A setting's present value, or null where it is left to follow others.
   * @param {string} name
   * @param {number} [run]
   * @returns {Value}
   */
  value(name, run = this.view.run) {
    const { experiment, runs } = this.state;
    const given = name in experiment.runs[run] ? experiment.runs[run][name] : experiment[name];
    const { unset, live } = this.setting(name);
    const value = runs[run].settings[name];
    return value === "" || (unset && !live && !Array.isArray(value) && (given ?? null) === null) ? null : value;
  }

  /** Whether the runs differ in a setting. @param {string} name */
  differs(name) {
    return this.state.compared.includes(name);
  }

  /** @param {number} run */
  convolves(run) {
    return !same(this.value("conv", run), []);
  }

  /** Whether a setting means anything with this data. @param {string} name */
  applies(name) {
    return !this.state.data.irrelevant.includes(name);
  }
}

export const app = new App();

/** An element that is built once, and brought up to date whenever the app changes. */
export class Part extends HTMLElement {
  #built = false;
  #listener = () => this.update();

  connectedCallback() {
    if (!this.#built) {
      this.#built = true;
      this.build();
    }
    app.addEventListener("change", this.#listener);
    this.update();
  }

  disconnectedCallback() {
    app.removeEventListener("change", this.#listener);
  }

  build() {}

  update() {}
}

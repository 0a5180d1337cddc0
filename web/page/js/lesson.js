import { answerOf, sendAnswers, unsent } from "./answers.js";
import { app, Part } from "./app.js";
import { backend } from "./backend.js";
import { button, iconButton, make, rebuild, setText } from "./dom.js";
import { endText, EXPLAINED, LOOKING, PREDICTING, stepText } from "./lesson-text.js";
import { unveiledIn } from "./veil.js";

/** @import { Command, Lesson as Content, LessonState } from "./types.js" */

const DOUBLE_PRESS_MS = 500;

/** The next in the menu, which a lesson from a file has not. @param {LessonState} lesson */
const following = ({ name, in_menu }) => app.catalogue.lessons.find((_, i, all) => in_menu && all[i - 1]?.name === name);

/** An explanation is of trained networks, so it waits for them again after a restart. @param {LessonState} lesson */
const stageOf = ({ step, answers }) => Math.min(answers[step].stage, app.state.status === "finished" ? EXPLAINED : LOOKING);

/** Moves on in the lesson, after what has been written. @param {Command} command */
function send(command) {
  sendAnswers();
  return app.send(command);
}

/** @param {number} step */
const goTo = (step) => send({ type: "goto", step });

/** The open lesson's step: predict, run, look, and read why. Viewers follow the owner through it. */
export class Lesson extends Part {
  /** @type {Content | null | undefined} undefined while it loads, and null if it could not */
  #content;
  #fetched = "";
  #pointedFor = "";
  #scrolledFor = "";
  #sentFor = "";
  /** The last step has given way to the lesson's end. */
  #ended = false;
  #presses = 0;
  #body = make("div", { className: "body" });
  #unsent = make("p", { className: "unsent" }, "Not saved yet. It will be once the connection is back.");
  #back = button("Back", () => this.back());
  #next = button("", () => this.next(), { className: "primary" });
  #restore = button("Restore this step's settings", () => goTo(app.state.lesson?.step ?? 0));
  #all = make("fieldset");

  build() {
    this.#all.append(this.#body, this.#unsent, this.#restore, make("footer", {}, this.#back, this.#next));
    this.append(this.#all);
  }

  /** Does what the main button says, which is all that a clicker needs. A press counts once the last one's effect could be seen. */
  async next() {
    const { lesson, owner } = app.state;
    if (!lesson || !this.#content || !owner) return;
    this.#next.ariaDisabled = "true";
    try {
      if (++this.#presses === 1) await this.#nextMove(this.#content, lesson).make();
    } finally {
      setTimeout(() => (this.#next.ariaDisabled = String(--this.#presses > 0)), DOUBLE_PRESS_MS);
    }
  }

  back() {
    const { lesson, owner } = app.state;
    if (this.#ended) this.#showEnd(false);
    else if (lesson?.step && owner) void goTo(lesson.step - 1);
  }

  /** @param {Content} content @param {LessonState} lesson @returns {{ label: string, make: () => unknown }} */
  #nextMove({ steps }, lesson) {
    const [{ step }, { status }, stage] = [lesson, app.state, stageOf(lesson)];
    const reach = (/** @type {number} */ stage) => send({ type: "answer", step, answer: { stage } });
    const play = () => send({ type: "play" });
    if (stage === PREDICTING) return { label: status === "finished" ? "Look" : "Run", make: async () => (await reach(LOOKING)) && play() };
    if (status !== "finished") return { label: status === "running" ? "Training…" : "Run", make: play };
    if (stage === LOOKING && steps[step].why) return { label: "Why?", make: () => reach(EXPLAINED) };
    if (step + 1 < steps.length) return { label: "Next step", make: () => goTo(step + 1) };
    if (!this.#ended) return { label: "Finish the lesson", make: () => this.#showEnd(true) };
    const name = following(lesson)?.name;
    return { label: name ? "Next lesson" : "Close the lesson", make: () => send({ type: "lesson", name }) };
  }

  /** @param {boolean} ended */
  #showEnd(ended) {
    this.#ended = ended;
    this.update();
  }

  /** @param {string} key */
  async #fetch(key) {
    [this.#fetched, this.#content, this.#ended] = [key, undefined, false];
    const content = await backend.lesson(app.state.id).catch((error) => app.complain(error, "The lesson could not be loaded"));
    if (this.#fetched === key) this.#content = content ?? null;
    app.look({});
  }

  update() {
    const { lesson, id, owner, status } = app.state;
    const key = lesson ? `${id} ${lesson.serial}` : "";
    this.hidden = !lesson;
    if (!app.online && !this.#content) this.#fetched = ""; // to try again
    if (lesson && app.online && key !== this.#fetched) void this.#fetch(key);
    if (app.online && key !== this.#sentFor) queueMicrotask(sendAnswers);
    this.#sentFor = app.online ? key : "";
    this.#point(key);
    const content = this.#content;
    if (!lesson || !content?.steps[lesson.step]) return;

    const answer = { ...answerOf(lesson), stage: stageOf(lesson) };
    const chosen = content.steps[lesson.step].options.length > 0 && answer.prediction;
    this.#ended &&= lesson.step === content.steps.length - 1 && status === "finished";
    this.dataset.stage = this.#ended ? "ended" : ["predicting", "looking", "explained"][answer.stage];
    this.classList.toggle("titled", this.#ended || (lesson.step === 0 && answer.stage === PREDICTING));
    rebuild(this.#body, [key, lesson.step, this.dataset.stage, chosen], () => [
      ...heading(content, lesson),
      ...(this.#ended ? endText(following(lesson)) : stepText(content, lesson, answer)),
    ]);
    for (const box of this.#body.querySelectorAll("textarea")) {
      const text = answer[box.name === "note" ? "note" : "prediction"] ?? "";
      if (box.value !== text) box.value = text;
    }
    this.#bringIntoView(`${key} ${lesson.step} ${this.dataset.stage}`, answer.stage);
    setText(this.#next, this.#nextMove(content, lesson).label);
    this.#all.disabled = !owner;
    this.#unsent.hidden = app.online || unsent().length === 0;
    this.#back.disabled = lesson.step === 0 && !this.#ended;
    this.#restore.hidden = !lesson.altered || this.#ended;
  }

  /** On a phone, the last figure that was pointed at has scrolled the text away. @param {string} key @param {number} stage */
  #bringIntoView(key, stage) {
    if (key === this.#scrolledFor) return;
    this.#scrolledFor = key;
    if (stage !== LOOKING) requestAnimationFrame(() => (this.querySelector(".why") ?? this).scrollIntoView({ block: "nearest" }));
  }

  /** Shows a step's figures, but not before the prediction, and only once so that the viewer can look elsewhere. @param {string} key */
  #point(key) {
    const { lesson, step: trained } = app.state;
    const [step, before] = lesson ? [0, 1].map((back) => this.#content?.steps[lesson.step - back]) : [];
    const predicting = lesson && stageOf(lesson) === PREDICTING && this.#content !== null;
    const pointFor = lesson ? `${key} ${lesson.step} ${predicting} ${Boolean(step)}` : "";
    if (pointFor === this.#pointedFor) return;
    this.#pointedFor = pointFor;
    const { show = [], ...view } = step?.view ?? {};
    if (!predicting) return queueMicrotask(() => app.point(show, { ...view, unveiled: undefined }));
    // Training that the visitor starts during the prediction is theirs to watch.
    const unveiled = trained === 0 ? undefined : step ? unveiledIn(step, before) : [];
    queueMicrotask(() => app.point(unveiled ?? [], { ...view, unveiled, baselines: false, lit: [] }));
  }
}

/** @param {Content} content @param {LessonState} lesson */
function heading({ title, steps }, lesson) {
  const leave = iconButton("close", "Leave the lesson", () => send({ type: "lesson" }));
  const dots = steps.map((step, i) =>
    button(String(i + 1), () => goTo(i), { ariaLabel: `Step ${i + 1}: ${step.title}`, ariaPressed: String(i === lesson.step) }),
  );
  const begun = lesson.answers.some(({ stage }) => stage > PREDICTING);
  const afresh = button("Start afresh", () => send({ type: "lesson", afresh: true }), {
    className: "afresh",
    hidden: !begun || !app.state.owner,
    title: "Go back to the first step, with no answers. Those given so far stay in the report.",
  });
  return [make("header", {}, make("h2", {}, title), leave), make("div", { className: "chips" }, ...dots, afresh)];
}

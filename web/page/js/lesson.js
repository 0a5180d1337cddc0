import { app, Part } from "./app.js";
import { backend } from "./backend.js";
import { button, iconButton, make, rebuild, setText } from "./dom.js";

/** @import { Answer, Lesson as Content, LessonState, Step } from "./types.js" */

const [PREDICTING, LOOKING, EXPLAINED] = [0, 1, 2];

/** The server has escaped any HTML in a lesson's source. @param {string} className @param {string} innerHTML */
const prose = (className, innerHTML) => make("div", { className: `prose ${className}`, innerHTML, hidden: !innerHTML });

/** The next in the menu, which a lesson from a file has not. @param {LessonState} lesson */
const following = (lesson) => app.catalogue.lessons.find((_, i, all) => all[i - 1]?.name === lesson.name);

/** The open lesson's step: predict, run, look, and read why. Viewers follow the owner through it. */
export class Lesson extends Part {
  /** @type {Content | undefined} */
  #content;
  #fetched = "";
  #pointedFor = "";
  #scrolledFor = "";
  #body = make("div", { className: "body" });
  #back = button("Back", () => this.back());
  /** A double click must not skip the prediction. */
  #next = button("", ({ detail }) => detail < 2 && this.next(), { className: "primary" });
  #restore = button("Restore this step's settings", () => this.#goTo(app.state.lesson?.step ?? 0));
  #all = make("fieldset");

  build() {
    this.#all.append(this.#body, this.#restore, make("footer", {}, this.#back, this.#next));
    this.append(this.#all);
  }

  /** Does what the main button says, which is all that a clicker needs. */
  async next() {
    const { lesson, status, owner } = app.state;
    if (!lesson || !this.#content || !owner) return;
    const { stage } = lesson.answers[lesson.step];
    if (stage === PREDICTING) await this.#answer({ stage: LOOKING });
    if (stage === PREDICTING || (stage === LOOKING && status !== "finished")) return app.send({ type: "play" });
    if (stage === LOOKING && this.#content.steps[lesson.step].why) return this.#answer({ stage: EXPLAINED });
    if (lesson.step + 1 < this.#content.steps.length) return this.#goTo(lesson.step + 1);
    return app.send({ type: "lesson", name: following(lesson)?.name });
  }

  back() {
    const { lesson, owner } = app.state;
    if (lesson?.step && owner) void this.#goTo(lesson.step - 1);
  }

  /** @param {number} step */
  #goTo(step) {
    return app.send({ type: "goto", step });
  }

  /** @param {Partial<Answer>} answer */
  #answer(answer, step = app.state.lesson?.step) {
    return app.send({ type: "answer", step, answer }, `${Object.keys(answer)} of step ${step}`);
  }

  /** @param {string} key */
  async #fetch(key) {
    [this.#fetched, this.#content] = [key, undefined];
    const content = await backend.lesson(app.state.id).catch((error) => app.complain(error, "The lesson could not be loaded"));
    if (this.#fetched === key) this.#content = content ?? undefined;
    app.look({});
  }

  update() {
    const { lesson, id, owner, status } = app.state;
    const key = lesson ? `${id} ${lesson.serial}` : "";
    this.hidden = !lesson;
    if (!app.online && !this.#content) this.#fetched = ""; // to try again
    if (lesson && app.online && key !== this.#fetched) void this.#fetch(key);
    const step = lesson && this.#content?.steps[lesson.step];
    this.#pointAt(step || undefined, step ? `${key} ${lesson.step}` : "", Boolean(lesson?.answers[lesson.step].stage));
    if (!lesson || !step || !this.#content) return;

    const [content, { stage, prediction }] = [this.#content, lesson.answers[lesson.step]];
    this.dataset.stage = ["predicting", "looking", "explained"][stage];
    rebuild(this.#body, [key, lesson.step, stage, step.options.length > 0 && prediction], () => this.#build(content, lesson));
    this.#bringIntoView(`${key} ${lesson.step} ${stage}`, stage);
    const onward = lesson.step + 1 < content.steps.length ? "Next step" : following(lesson) ? "Next lesson" : "Finish the lesson";
    const looking = { paused: "Run", running: "Training…", finished: step.why ? "Why?" : onward }[status];
    setText(this.#next, [status === "finished" ? "Look" : "Run", looking, onward][stage]);
    this.#all.disabled = !owner;
    this.#back.disabled = lesson.step === 0;
    this.#restore.hidden = !lesson.altered;
  }

  /** On a phone, the last figure that was pointed at has scrolled the text away. @param {string} key @param {number} stage */
  #bringIntoView(key, stage) {
    if (key === this.#scrolledFor) return;
    this.#scrolledFor = key;
    if (stage !== LOOKING) requestAnimationFrame(() => (this.querySelector(".why") ?? this).scrollIntoView({ block: "nearest" }));
  }

  /**
   * Shows a step's figures, but not before the prediction, and only once so that the viewer can look elsewhere.
   * @param {Step | undefined} step @param {string} key @param {boolean} predicted
   */
  #pointAt(step, key, predicted) {
    const pointFor = key && `${key} ${predicted}`;
    if (pointFor === this.#pointedFor) return;
    this.#pointedFor = pointFor;
    const { show = [], ...view } = step?.view ?? {};
    queueMicrotask(() => (predicted ? app.point(show, view) : app.point([], { ...view, baselines: false })));
  }

  /** @param {Content} content @param {LessonState} lesson */
  #build({ title, intro, steps }, { step: index, answers }) {
    const [step, answer] = [steps[index], answers[index]];
    const dot = (/** @type {Step} */ { title }, /** @type {number} */ i) =>
      button(String(i + 1), () => this.#goTo(i), { ariaLabel: `Step ${i + 1}: ${title}`, ariaPressed: String(i === index) });
    /** @type {(part: "prediction" | "note", placeholder: string) => HTMLElement} */
    const box = (part, placeholder) => {
      const area = make("textarea", {
        className: part,
        value: answer[part],
        placeholder,
        ariaLabel: placeholder,
        maxLength: 1000,
        rows: 2,
      });
      area.oninput = () => this.#answer({ [part]: area.value }, index);
      return area;
    };
    const predict =
      step.options.length > 0 ? step.options.map((_, i) => this.#option(step, answer, i)) : [box("prediction", "Your prediction")];
    return [
      make(
        "header",
        {},
        make("h2", {}, title),
        iconButton("close", "Leave the lesson", () => app.send({ type: "lesson" })),
      ),
      make("div", { className: "chips" }, ...steps.map(dot)),
      prose("intro", index === 0 ? intro : ""),
      make("h3", {}, step.title),
      prose("text", step.text),
      make(
        "div",
        { className: "predict", hidden: !step.question && step.options.length === 0 },
        prose("question", step.question),
        ...predict,
      ),
      ...(answer.stage === EXPLAINED ? [prose("why", step.why)] : []),
      ...(answer.stage > PREDICTING ? [box("note", "What did you see? Your notes")] : []),
    ];
  }

  /** @param {Step} step @param {Answer} answer @param {number} i */
  #option({ options }, { prediction, stage }, i) {
    const chosen = prediction === String(i);
    const option = button("", () => stage === PREDICTING && this.#answer({ prediction: String(i) }), {
      className: "option",
      innerHTML: options[i].text,
      ariaPressed: String(chosen),
      ariaDisabled: String(stage > PREDICTING),
    });
    if (option.classList.toggle("right", stage === EXPLAINED && options[i].right)) option.append(make("b", {}, " ✓\u00a0right"));
    return option;
  }
}

// What the lesson's panel says: a step, or that the lesson has ended.

import { writeAnswer } from "./answers.js";
import { app } from "./app.js";
import { button, make } from "./dom.js";

/** @import { Answer, Lesson, LessonState, Step } from "./types.js" */

export const [PREDICTING, LOOKING, EXPLAINED] = [0, 1, 2];

/** The server has escaped any HTML in a lesson's source. @param {string} className @param {string} innerHTML */
const prose = (className, innerHTML) => make("div", { className: `prose ${className}`, innerHTML, hidden: !innerHTML });

/** @param {Lesson} content @param {LessonState} lesson @param {Answer} answer */
export function stepText({ intro, steps }, lesson, answer) {
  const [step, { stage }] = [steps[lesson.step], answer];
  /** Only the owner has these. @param {"prediction" | "note"} part @param {string} ariaLabel @param {boolean} readOnly */
  const box = (part, ariaLabel, readOnly) => {
    const area = make("textarea", { className: part, name: part, placeholder: ariaLabel, ariaLabel, readOnly, maxLength: 1000, rows: 2 });
    area.oninput = () => writeAnswer(lesson, part, area.value);
    return app.state.owner ? [area] : [];
  };
  const options = step.options.map((choice, i) => option(choice, String(i), lesson, answer));
  return [
    prose("intro", lesson.step === 0 ? intro : ""),
    make("h3", {}, step.title),
    prose("text", step.text),
    make(
      "div",
      { className: "predict", hidden: !step.question && options.length === 0 },
      prose("question", step.question),
      ...(options.length > 0 ? options : box("prediction", "Your prediction", stage > PREDICTING)),
    ),
    ...(stage === EXPLAINED ? [prose("why", step.why)] : []),
    ...(stage > PREDICTING ? box("note", "What did you see? Your notes", false) : []),
  ];
}

/** @param {Step["options"][0]} choice @param {string} number @param {LessonState} lesson @param {Answer} answer */
function option({ text, right }, number, lesson, { prediction, stage }) {
  const element = button("", () => stage === PREDICTING && writeAnswer(lesson, "prediction", number), {
    className: "option",
    innerHTML: text,
    ariaPressed: String(prediction === number),
    ariaDisabled: String(stage > PREDICTING),
  });
  if (element.classList.toggle("right", stage === EXPLAINED && right)) element.append(make("b", {}, " ✓\u00a0right"));
  return element;
}

/** @param {{ title: string }} [next] the lesson that follows */
export function endText(next) {
  return [make("h3", {}, "That is the end of this lesson"), ...(next ? [make("p", {}, "Next: ", make("b", {}, next.title))] : [])];
}

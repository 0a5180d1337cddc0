// The Lessons dialog: the server's lessons, a lesson file, and the present view as a step of a new one.

import { app } from "./app.js";
import { copyButton, showDialog } from "./dialog.js";
import { fileButton, make } from "./dom.js";
import { briefExperiment } from "./links.js";
import { counted } from "./words.js";

export function showLibrary() {
  /** @param {{ name: string, markdown?: unknown }} lesson */
  const open = async (lesson) => {
    dialog.close();
    await app.takeOver();
    await app.send({ type: "lesson", ...lesson });
  };
  const items = app.catalogue.lessons.map(({ name, title, steps }) => {
    const link = make("a", { href: `?lesson=${encodeURIComponent(name)}` }, title);
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      void open({ name });
    };
    return make("li", {}, link, " ", make("span", {}, counted(steps, "step")));
  });
  const file = fileButton("Open a lesson file…", { accept: ".md,.markdown,.txt" }, ([chosen]) => {
    if (chosen.size > app.catalogue.limits.lesson_bytes) {
      dialog.close();
      return app.notify(`${chosen.name} is too large to be a lesson.`, true);
    }
    const reader = new FileReader();
    reader.onload = () => open({ name: chosen.name, markdown: reader.result });
    reader.readAsText(chosen);
  });
  const step = make("textarea", { value: viewAsStep(), readOnly: true, rows: 4, ariaLabel: "This view as a lesson step" });
  const dialog = showDialog(
    "Lessons",
    "library",
    make("ol", {}, ...items),
    file,
    make(
      "section",
      {},
      make("h3", {}, "Write your own"),
      make("p", {}, "This is the present experiment and view as a step. Paste it into a Markdown file, under a “# Title” line."),
      make("div", { className: "line" }, step, copyButton(step)),
    ),
  );
}

function viewAsStep() {
  const { tool, formulas, run, layer, decoder, baselines } = app.view;
  const tabs = [...document.querySelectorAll("ae-card:not([hidden]) > ae-figure")].map((figure) => figure.getAttribute("data-shows"));
  const show = tool ? [tool] : [...(formulas ? ["formulas"] : []), ...tabs.filter(Boolean)];
  const block = (/** @type {string} */ kind, /** @type {unknown} */ value) => `\`\`\`${kind}\n${JSON.stringify(value)}\n\`\`\``;
  return [
    "## The step's title",
    "What the student should know first.",
    block("experiment", briefExperiment()),
    block("view", { show, run, layer, decoder, baselines }),
    "### Predict",
    "The question.",
    "- [x] The right answer\n- [ ] A wrong one",
    "### Why",
    "The reason.\n",
  ].join("\n\n");
}

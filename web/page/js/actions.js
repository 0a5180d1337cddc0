import { app, Part } from "./app.js";
import { button, copyButton, iconButton, make, showDialog } from "./dom.js";
import { showLibrary } from "./library.js";
import { briefExperiment, experimentLink, lessonLink, sessionLink } from "./links.js";
import { present } from "./present.js";

/** The buttons at the top right. */
export class Actions extends Part {
  #watching = make("span", {}, "You are watching someone else's session.");
  #own = button("Run it myself", () => app.start(JSON.stringify(app.state.experiment)).catch((error) => app.complain(error)));

  build() {
    const theme = iconButton("theme", "Switch between light and dark", () => {
      app.look({ dark: !app.view.dark });
      sessionStorage.setItem("dark", String(app.view.dark));
    });
    this.append(
      this.#watching,
      this.#own,
      button("Lessons", showLibrary),
      button("Share", showLinks),
      button("Present", () => present(true), { className: "wide-only" }),
      theme,
    );
  }

  update() {
    this.#watching.hidden = this.#own.hidden = app.state.owner;
    document.documentElement.style.colorScheme = app.view.dark ? "dark" : "light";
  }
}

function showLinks() {
  const lesson = app.catalogue.lessons.find(({ name }) => name === app.state.lesson?.name);
  const file = `data:application/json,${encodeURIComponent(`${JSON.stringify(briefExperiment(), null, 2)}\n`)}`;
  const download = make("a", { href: file, download: "experiment.json" }, "the experiment file");
  showDialog(
    "Share",
    "share",
    link(
      "Run this experiment",
      "Starts a new session with these settings, and repeats your live edits at the same steps.",
      experimentLink(),
    ),
    ...(lesson ? [link("Do this lesson", "Opens this step in a new session, paused.", lessonLink())] : []),
    link("Watch this session", "Shows this training as it happens. Only this browser can change it.", sessionLink()),
    make(
      "p",
      {},
      "To train it from the command line, save ",
      download,
      " and run ",
      make("code", {}, "playground train experiment.json"),
      ".",
    ),
  );
}

/** @param {string} title @param {string} help @param {string} address */
function link(title, help, address) {
  const box = make("input", { value: address, readOnly: true, ariaLabel: title, onfocus: () => box.select() });
  return make("section", {}, make("h3", {}, title), make("p", {}, help), make("div", { className: "line" }, box, copyButton(box)));
}

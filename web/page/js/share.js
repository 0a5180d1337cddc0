import { app, Part } from "./app.js";
import { button, make, showDialog } from "./dom.js";
import { briefExperiment, experimentLink, sessionLink } from "./links.js";

/** The links to this session and to its experiment, and for a viewer a way to run it themselves. */
export class Share extends Part {
  #watching = make("span", {}, "You are watching someone else's session.");
  #own = button("Run it myself", () => app.start(JSON.stringify(app.state.experiment)).catch((error) => app.complain(error)));

  build() {
    this.append(this.#watching, this.#own, button("Share", showLinks));
  }

  update() {
    this.#watching.hidden = this.#own.hidden = app.state.owner;
  }
}

function showLinks() {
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
  const copy = button("Copy", async () => {
    box.select();
    try {
      await navigator.clipboard.writeText(address);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Press Ctrl+C"; // browsers offer the clipboard only over HTTPS and on localhost
    }
  });
  return make("section", {}, make("h3", {}, title), make("p", {}, help), make("div", { className: "line" }, box, copy));
}

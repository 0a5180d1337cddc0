import { app, Part } from "./app.js";
import { button, iconButton, make } from "./dom.js";
import { showLibrary } from "./library.js";
import { showMine } from "./mine.js";
import { present } from "./present.js";
import { showResults } from "./results.js";
import { showShare } from "./share.js";

/** The buttons at the top right. */
export class Actions extends Part {
  #watching = make("span", {}, "You are watching.");
  #own = button("Make my own copy", () => app.takeOver(), { title: "Carry on from these weights in a session of your own" });

  build() {
    const theme = iconButton("theme", "Switch between light and dark", () => {
      app.look({ dark: !app.view.dark });
      sessionStorage.setItem("dark", String(app.view.dark));
    });
    this.append(
      this.#watching,
      this.#own,
      button("Lessons", showLibrary),
      button("Share", showShare),
      button("Export", showResults),
      button("My sessions", showMine),
      button("Present", () => present(true), { className: "wide-only" }),
      theme,
    );
  }

  update() {
    this.#watching.hidden = this.#own.hidden = app.state.owner;
  }
}

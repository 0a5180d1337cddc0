import { Actions } from "./actions.js";
import { app } from "./app.js";
import { backend } from "./backend.js";
import { Card } from "./card.js";
import { Compare } from "./compare.js";
import { Control } from "./control.js";
import { Drop } from "./drop.js";
import { isTemporary, Refusal } from "./errors.js";
import { Explore } from "./explore.js";
import { Figure } from "./figure.js";
import { Filters } from "./filters.js";
import { Formulas } from "./formulas.js";
import { onKey } from "./keys.js";
import { arrange } from "./layout.js";
import { Lesson } from "./lesson.js";
import { linked, linkedExperiment } from "./links.js";
import { Network } from "./network.js";
import { Noise } from "./noise.js";
import { Notices } from "./notices.js";
import { resumePresenting } from "./present.js";
import { Presets } from "./presets.js";
import { Settings } from "./settings.js";
import { applyTheme } from "./theme.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";

const RETRY_MS = 5000;

/** Follows the address: an experiment's link, a session's, a lesson's, or else the opening experiment. */
async function open() {
  const [experiment, session, name, step] = [linkedExperiment(), linked("session"), linked("lesson"), linked("step")];
  try {
    if (experiment !== null) return await app.start(experiment);
    if (session !== null) return app.join(await backend.state(session));
    if (name !== null) {
      const { id } = await backend.createSession("{}");
      return app.join(await backend.command(id, { type: "lesson", name, step: Number(step ?? 1) - 1 }));
    }
  } catch (error) {
    if (isTemporary(error) || !(error instanceof Refusal)) throw error;
    app.complain(error, "That link could not be opened, so this is the usual experiment. The reason");
  }
  await app.startUsual();
}

async function openOnceThereIsRoom() {
  for (;;) {
    try {
      return await open();
    } catch (error) {
      if (!isTemporary(error)) throw error;
      app.complain(error, "Trying again in a few seconds. The playground could not start");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS * (1 + Math.random())));
      app.notify("");
    }
  }
}

async function start() {
  app.catalogue = await backend.catalogue();
  await openOnceThereIsRoom();
  const parts = {
    Figure,
    Control,
    Compare,
    Noise,
    Settings,
    Presets,
    Actions,
    Timeline,
    Transport,
    Formulas,
    Network,
    Card,
    Filters,
    Explore,
    Lesson,
    Drop,
  };
  for (const [name, part] of Object.entries(parts)) customElements.define(`ae-${name.toLowerCase()}`, part);
  app.addEventListener("change", arrange);
  arrange();
  resumePresenting();
  // A button that the mouse has pressed lets go of the focus, so that Space plays instead of pressing it again.
  addEventListener("click", ({ target, detail }) => detail > 0 && target instanceof HTMLButtonElement && target.blur());
  addEventListener("keydown", onKey);
  addEventListener("popstate", () => location.reload());
}

customElements.define("ae-notices", Notices);
app.addEventListener("change", applyTheme);
applyTheme();
addEventListener("error", ({ error }) => error && app.complain(error, "Something went wrong"));
addEventListener("unhandledrejection", ({ reason }) => app.complain(reason, "Something went wrong"));
start().catch((error) => app.complain(error, "The playground could not start"));

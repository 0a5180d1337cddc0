import { app } from "./app.js";

let applied = "";

/** Gives the page the viewer's theme, and the runs their colours in it once there are any. */
export function applyTheme() {
  const root = document.documentElement;
  const theme = app.view.dark ? "dark" : "light";
  const colours = app.state.runs?.map(({ settings }) => app.catalogue.themes[theme].runs[settings.colour - 1]) ?? [];
  if (applied === `${theme} ${colours}`) return;
  applied = `${theme} ${colours}`;
  root.dataset.theme = theme;
  colours.forEach((colour, run) => root.style.setProperty(`--run-${run}`, colour));
}

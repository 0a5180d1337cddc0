// The Export dialog: files to take away, and a way to open saved weights again.

import { app } from "./app.js";
import { request } from "./connection.js";
import { showDialog } from "./dialog.js";
import { fileButton, inColourOf, make } from "./dom.js";

/** @typedef {{ name: string, label: string, run: number }} Listed */

export async function showResults() {
  const { id, runs, owner } = app.state;
  /** @type {Listed[] | undefined} */
  const files = await request(`sessions/${id}/files`).catch((error) => app.complain(error, "The files could not be listed"));
  if (!files) return;
  /** @param {number} run */
  const links = (run) =>
    make(
      "div",
      { className: "chips" },
      ...files
        .filter((file) => file.run === run)
        .map(({ name, label }) => {
          const href = `api/sessions/${id}/files/${name}?baselines=${app.view.baselines}`;
          return make("a", { href, download: name, title: name, className: "button" }, label);
        }),
    );
  const open = fileButton("Open saved weights…", { accept: ".safetensors" }, ([file]) => {
    dialog.close();
    void openWeights(file);
  });
  const dialog = showDialog(
    "Export",
    "results",
    make("p", {}, "The files are of the training as it stands. Each figure also has a download button of its own."),
    links(-1),
    ...runs.map(({ name }, run) => inColourOf(make("section", {}, make("h3", {}, name), links(run)), run)),
    ...(owner ? [make("footer", {}, open)] : []),
  );
}

/** @param {File} file */
export async function openWeights(file) {
  try {
    app.notify((await request(`sessions/${app.state.id}/weights`, file)).notice);
  } catch (error) {
    app.complain(error, `${file.name} was not opened`);
  }
}

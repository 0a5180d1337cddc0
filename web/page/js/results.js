// The Export dialog: files to take away, and a way to open saved weights again.

import { app } from "./app.js";
import { backend } from "./backend.js";
import { showDialog } from "./dialog.js";
import { fileButton, inColourOf, make } from "./dom.js";
import { downloadButton } from "./download.js";

export async function showResults() {
  const { id, runs, owner } = app.state;
  const files = await backend.listExports(id).catch((error) => app.complain(error, "The files could not be listed"));
  if (!files) return;
  /** @param {number} run */
  const links = (run) =>
    make(
      "div",
      { className: "chips" },
      ...files
        .filter((file) => file.run === run)
        .map(({ name, label }) => downloadButton(label, name, () => backend.exportFile(id, name, app.view.baselines))),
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
    app.notify((await backend.openWeights(app.state.id, file)).notice ?? "");
  } catch (error) {
    app.complain(error, `${file.name} was not opened`);
  }
}

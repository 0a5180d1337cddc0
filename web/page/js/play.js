import { app } from "./app.js";

export const moreEpochs = () => Number(app.state.experiment.epochs);

/** Pauses or plays. At the end it trains for more epochs, or follows the advice if every run has diverged. */
export async function playOrPause() {
  const { status, runs, more_epochs } = app.state;
  if (status === "running") return app.send({ type: "pause" });
  app.look({ step: -1 });
  if (runs.every(({ diverged }) => diverged)) return app.send({ type: "remedy" });
  if (status === "finished") await app.set(() => ({ epochs: more_epochs }));
  return app.send({ type: "play" });
}

export function stepOnce() {
  app.look({ step: -1 });
  return app.send({ type: "step" });
}

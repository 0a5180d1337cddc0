import { app } from "./app.js";

export const moreEpochs = () => Number(app.state.experiment.epochs);

/** Pauses or plays. At the end it trains for more epochs, or starts again if every run has diverged. */
export async function playOrPause() {
  const { status, runs, epoch } = app.state;
  if (status === "running") return app.send({ type: "pause" });
  app.look({ step: -1 });
  if (runs.every(({ diverged }) => diverged)) {
    await app.send({ type: "reset" });
  } else if (status === "finished") {
    const pretraining = Math.max(...runs.map(({ settings }) => Number(settings.pretrain) * settings.layers.length));
    const done = Math.max(Number(app.value("epochs")), Math.ceil(epoch) - pretraining);
    const epochs = Math.min(done + moreEpochs(), app.setting("epochs").max);
    await app.set(() => ({ epochs }));
  }
  return app.send({ type: "play" });
}

export function stepOnce() {
  app.look({ step: -1 });
  return app.send({ type: "step" });
}

// The measurements, which main.go runs in the page.

const loading = import(new URL("js/app.js", location.href).href);
const PATIENCE_MS = 60_000;

/** @param {string} selector */
const shown = (selector) =>
  [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))].filter((e) => e.checkVisibility());

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Looks before each frame that the browser paints. @param {() => boolean} done */
async function until(done) {
  const deadline = performance.now() + PATIENCE_MS;
  do await new Promise(requestAnimationFrame);
  while (!done() && performance.now() < deadline);
  if (!done()) throw new Error(`still not ${done}`);
}

/** A figure is busy until it shows the answer to what it last asked. */
const drawn = () => until(() => shown("ae-figure").every((figure) => figure.ariaBusy === "false") && shown("ae-figure").length > 0);

async function restart() {
  const { app } = await loading;
  await app.send({ type: "reset" });
  await app.send({ type: "play" });
  return app;
}

async function opening() {
  await until(() => shown("ae-filters ae-figure").length > 0);
  await drawn();
  return [performance.now()];
}

async function pause() {
  await (await loading).app.send({ type: "pause" });
  return [];
}

/** The seconds that training takes, and the lowest frame rate among the reconstructions and the filters. */
async function watchable() {
  const [app, start] = [await restart(), performance.now()];
  const figures = shown("[data-shows=triples], [data-shows=filters]");
  const frames = figures.map(() => 0);
  figures.forEach((figure, i) => new MutationObserver(() => frames[i]++).observe(figure, { attributeFilter: ["data-step"] }));
  await new Promise((resolve) => app.addEventListener("change", () => app.state.status === "finished" && resolve(0)));
  const seconds = (performance.now() - start) / 1000;
  return [seconds, Math.min(...frames) / seconds];
}

/** @param {HTMLElement} input @param {number} value */
const slide = (input, value) => Object.assign(input, { value }).dispatchEvent(new Event("input"));

/** @param {HTMLElement} area @param {string} key */
const press = (area, key) => area.dispatchEvent(new KeyboardEvent("keydown", { key }));

/** @param {number} turn */
const chooseImage = (turn) => shown(".gallery .region")[turn + 1].click();

/** Each tool's name in the page's view, and what is done in it. @type {Record<string, [string, (turn: number) => unknown]>} */
const ACTIONS = {
  Walk: ["walk", chooseImage],
  Draw: ["draw", (turn) => press(shown(".pad")[0], turn === 0 ? " " : "ArrowDown")],
  "Code map": ["map", () => press(shown(".plane")[0], "ArrowLeft")],
  "Build up": ["build", (turn) => slide(shown(".count input")[0], turn + 2)],
  "Slow motion": ["step", (turn) => shown(".stage .chips button")[(turn + 1) % 6].click()],
  Sliders: ["sliders", chooseImage],
  "One unit": ["unit", () => shown(".knobs [type=checkbox]").forEach((box) => box.click())],
  Timeline: ["", () => press(shown("ae-timeline input")[0], "ArrowLeft")],
};

/** Milliseconds from each of ten actions to the last figure that it affects, during training. @param {string} name */
async function latencies(name) {
  const [[tool, act], app, times] = [ACTIONS[name], await restart(), /** @type {number[]} */ ([])];
  app.look({ tool, image: app.state.showcase[0] });
  await sleep(4000); // past the slow start
  await until(() => app.state.timeline.length > 11);
  for (let turn = 0; turn < 10; turn++) {
    const start = performance.now();
    act(turn);
    if (!document.querySelector("ae-figure[aria-busy=true]")) throw new Error(`${name} asked for no figure`);
    await drawn();
    times.push(performance.now() - start);
    await sleep(237);
  }
  return times;
}

void Object.assign(window, { opening, pause, watchable, latencies });

// The formulas of a run, in MathML. Only numbers and the server's own names for settings go into them.

/** @import { Phase, Run } from "./types.js" */

const i = (/** @type {string} */ name) => `<mi>${name}</mi>`;
const o = (/** @type {string} */ sign) => `<mo stretchy="false">${sign}</mo>`;
const n = (/** @type {unknown} */ value) => `<mn>${Number(value)}</mn>`;
const words = (/** @type {string} */ text) => `<mtext>&nbsp;${text}&nbsp;</mtext>`;
const row = (/** @type {string[]} */ ...parts) => `<mrow>${parts.join("")}</mrow>`;
const round = (/** @type {string[]} */ ...parts) => row(o("("), ...parts, o(")"));
/** @type {(tag: string) => (a: string, b: string) => string} */
const pair = (tag) => (a, b) => `<${tag}>${row(a)}${row(b)}</${tag}>`;
const [sub, sup, over] = ["msub", "msup", "mfrac"].map(pair);
/** @type {(name: string, mark: string) => string} */
const accent = (name, mark) => `<mover accent="true">${i(name)}${o(mark)}</mover>`;
/** @type {(symbol: string, picture: string, meaning: string) => string} */
const linked = (symbol, picture, meaning) => `<mrow data-picture="${picture}" data-meaning="${meaning}" tabindex="0">${symbol}</mrow>`;
const [is, plus, minus] = ["=", "+", "−"].map(o);

/** Courses differ in their letters, and in where they put the half. */
export const NOTATIONS = {
  playground: { label: "z, x̂ and ½‖x̂ − x‖²", code: i("z"), output: accent("x", "^"), half: true },
  untied: { label: "z, x̂ and ‖x − x̂‖²", code: i("z"), output: accent("x", "^"), half: false },
  tied: { label: "y, z and ½‖z − x‖²", code: i("y"), output: i("z"), half: true },
};

/** @typedef {keyof typeof NOTATIONS} Notation */

const clean = linked(i("x"), "clean", "the clean image");
const noisy = linked(accent("x", "~"), "noisy", "the input, after noise");
const loss = linked(i("L"), "errors", "the loss on one image");
const cost = linked(i("J"), "errors", "the cost that training lowers, over a batch of B images");

/** @param {Run["settings"]} settings */
function corruption({ noise, level }) {
  if (noise === "none") return noisy + is + clean;
  if (noise === "gaussian")
    return noisy + is + clean + plus + n(level) + i("ε") + o(",") + i("ε") + o("∼") + i("N") + round(n(0), o(","), i("I"));
  const hit = Object({ masking: "pixel set to 0", "salt-and-pepper": "pixel set to 0 or 1", blocks: "block set to 0" })[String(noise)];
  return noisy + is + clean + words(hit ? `with each ${hit} with probability` : `with ${noise} noise at the level`) + n(level);
}

/** @param {unknown} name @param {string} sum */
function activated(name, sum) {
  const symbols = { relu: "ReLU", sigmoid: "σ", tanh: "tanh", silu: "SiLU", softmax: "softmax" };
  return name === "linear" ? sum : i(Object(symbols)[String(name)] ?? "f") + round(sum);
}

/** @param {Run["settings"]} settings @param {string} code @param {string} output */
function layers(settings, code, output) {
  const depth = settings.layers.length;
  /** @type {(name: string, l: number) => string} */
  const of = (name, l) => (depth > 1 ? sub(i(name), n(l)) : i(name));
  const encoder = [];
  const decoder = [];
  for (let l = 1; l <= depth; l++) {
    const [inner, outer] = [l === depth, l === 1];
    const w = linked(of("W", l), "filters", "the encoder's weights, a filter in each row");
    const v = linked(settings.tied ? sup(of("W", l), i("T")) : of("V", l), "decoder", "the decoder's weights");
    const up = w + (outer ? noisy : of("h", l - 1)) + plus + linked(of("b", l), "encoder", "the encoder's biases");
    const down = v + (inner ? code : of("g", l)) + plus + linked(of("c", l), "decoder", "the decoder's biases");
    encoder.push((inner ? code : of("h", l)) + is + activated(inner ? settings.code : settings.hidden, up));
    decoder.unshift((outer ? output : of("g", l - 1)) + is + activated(outer ? settings.output : settings.hidden, down));
  }
  return { encoder, decoder };
}

/** @param {Run["settings"]} settings @param {string} output @param {boolean} half */
function reconstructionLoss(settings, output, half) {
  const target = settings.target === "input" ? noisy : clean;
  if (settings.loss === "cross-entropy") {
    const term = (/** @type {string} */ t, /** @type {string} */ y) => t + words("log") + y;
    return minus + o("∑") + round(term(target, output), plus, term(round(n(1), minus, target), round(n(1), minus, output)));
  }
  const squared = (/** @type {string} */ inside) => sup(o("‖") + inside + o("‖"), n(2));
  return half ? over(n(1), n(2)) + squared(output + minus + target) : squared(target + minus + output);
}

/** @param {Run["settings"]} settings @param {boolean} halved @param {string} code @param {boolean} classifies */
function totalCost({ beta, rho, decay }, halved, code, classifies) {
  const mean = linked(sub(`<mover accent="true">${code}${o("¯")}</mover>`, i("j")), "inside", "unit j's mean activation over the batch");
  const sparsity = beta && !classifies ? plus + n(beta) + o("∑") + i("KL") + round(n(rho), o("‖"), mean) : "";
  const weights = decay ? plus + over(n(decay), n(2)) + o("∑") + sup(linked(i("w"), "filters", "one weight"), n(2)) : "";
  return over(n(1), (halved ? n(2) : "") + i("B")) + o("∑") + loss + sparsity + weights;
}

/** @param {Run["settings"]} settings */
function update({ optimizer, rate, schedule }) {
  const w = linked(i("w"), "filters", "one weight");
  const gradient = over(o("∂") + cost, o("∂") + w);
  const direction = optimizer === "adam" ? i("Adam") + round(gradient) : gradient;
  return w + o("←") + w + minus + n(rate) + (schedule === "cosine" ? words("· schedule ·") : o("·")) + direction;
}

/** @param {Run["settings"]} settings @param {Phase} phase @param {Notation} notation @returns {string[]} */
export function formulasOf(settings, { classifies }, notation) {
  const { half, ...letters } = NOTATIONS[notation];
  const code = linked(letters.code, "code", "the code");
  const output = linked(letters.output, "answer", "the reconstruction");
  const { encoder, decoder } = layers(settings, code, output);
  const p = linked(i("p"), "answer", "the probability of each class");
  const steps = classifies
    ? [
        noisy + is + clean,
        ...encoder,
        p + is + activated("softmax", i("U") + code + plus + i("d")),
        loss + is + minus + words("log") + sub(p, words("label")),
      ]
    : [corruption(settings), ...encoder, ...decoder, loss + is + reconstructionLoss(settings, output, half)];
  const halved = !half && !classifies && settings.loss === "squared";
  return [...steps, cost + is + totalCost(settings, halved, letters.code, classifies), update(settings)];
}

// The server writes formulas in TeX, with names for the letters. This says what those look like, and what they mean.

import { Unreachable } from "./errors.js";

/** Courses differ in their letters, and in where they put the half. */
export const NOTATIONS = {
  playground: { label: "z, x̂ and ½‖x̂ − x‖²", code: "z", output: "x", hat: true, half: true },
  untied: { label: "z, x̂ and ‖x − x̂‖²", code: "z", output: "x", hat: true, half: false },
  tied: { label: "y, z and ½‖z − x‖²", code: "y", output: "z", hat: false, half: true },
};

/** @typedef {keyof typeof NOTATIONS} Notation */

/** Each part of a formula that has a picture: its selector, and its meaning. @type {Record<string, [string, string]>} */
export const PARTS = {
  clean: ["ae-figure[name=clean]", "the clean image"],
  noisy: ["ae-figure[name=noisy]", "the input, after noise"],
  code: ["ae-figure[name=code]", "the code"],
  out: ["ae-figure[name=answer]", "the reconstruction"],
  chances: ["ae-figure[name=answer]", "the probability of each class"],
  loss: ["[card=errors]", "the loss on one image"],
  cost: ["[card=errors]", "the cost that training lowers, over a batch of B images"],
  meancode: ["[card=inside]", "unit j's mean activation over the batch"],
  weight: ["ae-filters", "one weight"],
  weights: ["ae-filters", "the encoder's weights, a filter in each row"],
  biases: ["[data-half=encoder]", "the encoder's biases"],
  "decoder-weights": ["[data-half=decoder]", "the decoder's weights"],
  "decoder-biases": ["[data-half=decoder]", "the decoder's biases"],
  convolved: ["[data-half=encoder]", "a convolution: the same 3×3 weights at every place, in steps of the small number"],
  transposed: ["[data-half=decoder]", "a transposed convolution: each value adds its 3×3 weights to a map that many times as wide"],
  flat: ["[data-half=encoder]", "all the feature maps as one list of numbers"],
  "as-maps": ["[data-half=decoder]", "a list of numbers cut into feature maps again"],
  "decoder-row": ["[data-half=decoder]", "what unit j adds to the decoder's sums"],
};

/** @param {Notation} notation */
function macros(notation) {
  const { code, output, hat, half } = NOTATIONS[notation];
  const out = hat ? `\\hat{${output}}` : output;
  const letters = {
    clean: "x",
    noisy: "\\tilde{x}",
    code,
    out,
    chances: "p",
    loss: "L",
    cost: "J",
    meancode: `\\bar{${code}}`,
    weight: "w",
  };
  return {
    ...Object.fromEntries(Object.entries(letters).map(([name, letter]) => [`\\${name}`, `{\\part{${name}}{${letter}}}`])),
    "\\part": "\\data{part=#1}{#2}",
    "\\convolved": "\\part{convolved}{\\ast_{#1}}",
    "\\transposed": "\\part{transposed}{\\ast_{#1}^T}",
    "\\slope": "\\frac{\\partial \\cost}{\\partial \\weight}",
    "\\squared": half ? "\\frac{1}{2} \\|#1 - #2\\|^2" : "\\|#2 - #1\\|^2",
    "\\squaredmean": half ? "\\frac{1}{B}" : "\\frac{1}{2B}",
  };
}

/** @typedef {{ render(tex: string, into: Element, options: object): void }} Temml */

/** Temml turns TeX into MathML. It is as large as the rest of the page, so it is fetched when first needed. @type {Promise<Temml> | undefined} */
let loading;

/** @returns {Promise<Temml>} */
function temml() {
  return (loading ??= new Promise((resolve, reject) => {
    const styles = Object.assign(document.createElement("link"), { rel: "stylesheet", href: "vendor/temml/Temml-Local.css" });
    const script = Object.assign(document.createElement("script"), { src: "vendor/temml/temml.min.js" });
    script.onload = () => resolve(Object(window).temml);
    script.onerror = () => {
      loading = undefined;
      reject(new Unreachable());
    };
    document.head.append(styles, script);
  }));
}

/** @param {string[]} formulas only the server's own, since they are trusted @param {Notation} notation */
export async function typeset(formulas, notation) {
  const { render } = await temml();
  return formulas.map((tex) => {
    const line = document.createElement("span");
    render(tex, line, { macros: macros(notation), trust: true, throwOnError: true, wrap: "none" });
    for (const part of line.querySelectorAll("[data-part]")) part.setAttribute("tabindex", "0");
    return line;
  });
}

/** The letter of the code or of the output, as MathML. @param {"code" | "output"} symbol @param {Notation} notation */
export function letterOf(symbol, notation) {
  const letter = `<mi>${NOTATIONS[notation][symbol]}</mi>`;
  const hatted = symbol === "output" && NOTATIONS[notation].hat;
  return `<math>${hatted ? `<mover accent="true">${letter}<mo stretchy="false">^</mo></mover>` : letter}</math>`;
}

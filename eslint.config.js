import css from "@eslint/css";
import js from "@eslint/js";
import html from "@html-eslint/eslint-plugin";
import parser from "@typescript-eslint/parser";
import baseline from "eslint-plugin-baseline-js";
import globals from "globals";
import { ARIA } from "./web/page/js/aria.js";

// The page runs in Safari 16.4, Firefox 111 and Chrome 111, of March 2023. So it keeps to what all browsers had by the
// end of 2022, and to the exceptions below. tsconfig.json holds the language itself to the same year.
const available = 2022;
const typeAware = { preset: "type-aware" };
const tooNew = [
  { selector: `Identifier[name=/^aria[A-Z]/]:not([name=/^(${ARIA.join("|")})$/])`, message: "Add it to aria.js, for Firefox before 119." },
  { selector: "Property[key.name=/^(popover|inert)/]", message: "Browsers of March 2023 lack this." },
];

const message = "Only server.js touches the network: add an operation to backend.js.";
const network = ["fetch", "WebSocket", "XMLHttpRequest", "EventSource"];
const address = { selector: "Literal[value=/\\bapi\\x2f/], TemplateElement[value.raw=/\\bapi\\x2f/]", message };

export default [
  { ignores: ["web/page/vendor"] },
  {
    files: ["**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: { ...js.configs.recommended.rules, eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["web/page/**/*.js"],
    plugins: { baseline },
    languageOptions: { parser, parserOptions: { project: true } },
    rules: {
      "baseline/use-baseline": [
        "error",
        {
          available,
          includeWebApis: typeAware,
          includeJsBuiltins: typeAware,
          ignoreFeatures: [
            "aria-attribute-reflection", // which aria.js supplies
            "input-file-webkitdirectory", // without which a phone chooses files, and not their folder
          ],
        },
      ],
      "no-restricted-syntax": ["error", ...tooNew],
    },
  },
  {
    files: ["web/page/**/*.js"],
    ignores: ["web/page/js/{backend,server}.js"],
    rules: {
      "no-restricted-globals": ["error", ...network.map((name) => ({ name, message }))],
      "no-restricted-properties": ["error", ...[...network, "sendBeacon"].map((property) => ({ property, message }))],
      "no-restricted-imports": ["error", { patterns: [{ group: ["**/server.js"], message }] }],
      "no-restricted-syntax": ["error", ...tooNew, address],
    },
  },
  {
    files: ["web/page/**/*.css"],
    language: "css/css",
    plugins: { css },
    rules: {
      "css/use-baseline": [
        "error",
        {
          available,
          // All three browsers have these.
          allowAtRules: ["container"],
          allowProperties: [
            ...["container-type", "outline"],
            // These are refinements, which a browser may ignore.
            ...["accent-color", "content-visibility", "overscroll-behavior", "resize", "scrollbar-width"],
          ],
        },
      ],
      // What that rule cannot see.
      "no-restricted-syntax": [
        "error",
        { selector: "Rule :matches(Rule, Atrule)", message: "Browsers of March 2023 cannot nest rules." },
        {
          selector: "Declaration > Raw[value=/(?<![\\w-])(?!(var|calc|min|max|clamp)\\()[\\w-]+\\(/]",
          message: "In a custom property only var, calc, min, max and clamp are known to work.",
        },
      ],
    },
  },
  {
    files: ["web/page/*.html"],
    language: "html/html",
    plugins: { html },
    rules: {
      "html/use-baseline": ["error", { available }],
      // That rule passes over custom elements.
      "html/no-restricted-attrs": ["error", { tagPatterns: ["^ae-"], attrPatterns: ["^popover", "^inert$"] }],
    },
  },
];

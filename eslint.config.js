import js from "@eslint/js";
import globals from "globals";

const message = "Only server.js touches the network: add an operation to backend.js.";
const network = ["fetch", "WebSocket", "XMLHttpRequest", "EventSource"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["web/page/**/*.js"],
    ignores: ["web/page/js/{backend,server}.js"],
    rules: {
      "no-restricted-globals": ["error", ...network.map((name) => ({ name, message }))],
      "no-restricted-properties": ["error", ...[...network, "sendBeacon"].map((property) => ({ property, message }))],
      "no-restricted-imports": ["error", { patterns: [{ group: ["**/server.js"], message }] }],
      "no-restricted-syntax": ["error", { selector: "Literal[value=/\\bapi\\x2f/], TemplateElement[value.raw=/\\bapi\\x2f/]", message }],
    },
  },
];

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { curly: "error", eqeqeq: "error", "prefer-const": "error" } },
  { files: ["src/web/*.js"], languageOptions: { globals: globals.browser } },
  // These scripts run in Node, and send functions into the page.
  { files: ["tools/page/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["botium.js"], languageOptions: { globals: globals.node } },
  { files: ["page.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
];

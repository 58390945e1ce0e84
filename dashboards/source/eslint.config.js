import js from "@eslint/js";
import ts from "typescript-eslint";

export default ts.config({ ignores: ["out"] }, js.configs.recommended, ts.configs.strict, {
  // The scripts of the exporter's pages, in which tsc finds undefined names.
  files: ["exporter/**/*.js"],
  rules: { "no-undef": "off" },
});

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["threerows_web/static/vendor/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-var": "error",
      "prefer-const": "error",
      // Players' names must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  { files: ["threerows_web/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["threerows_web/**"], languageOptions: { globals: globals.node } },
];

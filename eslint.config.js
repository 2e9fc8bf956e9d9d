import js from "@eslint/js";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["build*/", "**/target/"] },
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc checks names, and knows the browser's
      eqeqeq: "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-eval": "error",
      "no-restricted-properties": ["error", ...MARKUP.map((property) => ({ property, message: "Use dom.js." }))],
    },
  },
];

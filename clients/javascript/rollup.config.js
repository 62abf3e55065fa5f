// Joins src/ into the one file that servers serve and the package holds.
// Rollup keeps comments, and the JSDoc in them is how that file carries its types.

import { readFileSync } from "node:fs";

const SERVED = "../web/threerows_web/static/sdk";

const banner = `// The Three Rows SDK for browsers and Node: one module, no dependencies. Times are in milliseconds.
// Built from clients/javascript/src by \`npm run build\`. Change those, not this file.

/** @import * as Wire from "./types.js" */
`;

/** In one file, the modules' types need no importing from each other. */
const withoutTypeImports = {
  name: "without-type-imports",
  transform: (code) => code.replace(/^(\/\*\* @import .*\n)+\n?/gm, ""),
};

/** The file's JSDoc needs the wire's types beside it, wherever it is written. */
const withWireTypes = {
  name: "with-wire-types",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: "types.d.ts", source: readFileSync(`${SERVED}/types.d.ts`) });
  },
};

export default {
  input: "src/index.js",
  plugins: [withoutTypeImports, withWireTypes],
  treeshake: false,
  output: { file: `${SERVED}/threerows.js`, banner },
};

// Joins src/ into the one file that servers serve and the package holds.
//
//   node build.js           write it
//   node build.js --check   fail if it is out of date
//   node build.js --dist    put it in dist/, with the wire's types
//
// A bundler would drop the JSDoc, which is how the served file carries its types.

import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const SERVED = new URL("../web/threerows_web/static/sdk/", import.meta.url);
const DIST = new URL("dist/", import.meta.url);
const IMPORT = /^(?:import|export) \{([^}]*)\} from "\.\/(.+)";\n/gm;
const HEADER = `// The Three Rows SDK for browsers and Node: one module, no dependencies. Times are in milliseconds.
// Built from clients/javascript/src by build.js. Change those, not this file.

/** @import * as Wire from "./types.js" */
`;

/** @param {string} name */
const source = (name) => readFileSync(new URL(`src/${name}`, import.meta.url), "utf8");

/**
 * Each module after those that it imports.
 * @param {string} name
 * @returns {string[]}
 */
const withImports = (name) => [...[...source(name).matchAll(IMPORT)].flatMap((found) => withImports(found[2])), name];

const names = [...source("index.js").matchAll(IMPORT)].map((found) => found[1].trim());
const modules = [...new Set(withImports("index.js"))].map((name) =>
  source(name)
    .replace(IMPORT, "")
    .replace(/^\/\*\* @import .*\n/gm, "")
    .replace(/^export /gm, ""),
);
const built = [HEADER, ...modules, `export { ${names.join(", ")} };\n`].join("\n").replace(/\n{3,}/g, "\n\n");

if (process.argv.includes("--dist")) {
  rmSync(DIST, { recursive: true, force: true });
  mkdirSync(DIST);
  writeFileSync(new URL("threerows.js", DIST), built);
  copyFileSync(new URL("types.d.ts", SERVED), new URL("types.d.ts", DIST));
} else if (!process.argv.includes("--check")) {
  writeFileSync(new URL("threerows.js", SERVED), built);
} else if (readFileSync(new URL("threerows.js", SERVED), "utf8") !== built) {
  console.error("The served threerows.js is out of date. Run `npm run build` in clients/javascript.");
  process.exitCode = 1;
}

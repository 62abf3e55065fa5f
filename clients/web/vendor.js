// Copies the pinned Preact, htm and uqr into the static folder, with their licences. Run it after changing their versions.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";

const target = "threerows_web/static/vendor";
const files = {
  "uqr.js": "uqr/dist/index.mjs",
  "uqr-license.txt": "uqr/LICENSE",
  "preact-license.txt": "preact/LICENSE",
  "htm-license.txt": "htm/LICENSE",
};
const types = {
  "preact.d.ts":
    'export * from "preact";\nexport * from "preact/hooks";\n' +
    "export const htm: { bind(h: Function): (strings: TemplateStringsArray, ...values: unknown[]) => any };\n",
  "uqr.d.ts":
    "export function encode(text: string, options?: { border?: number }): { size: number; data: boolean[][] };\n",
};

mkdirSync(target, { recursive: true });
for (const [name, source] of Object.entries(files)) copyFileSync(`node_modules/${source}`, `${target}/${name}`);
for (const [name, text] of Object.entries(types)) writeFileSync(`${target}/${name}`, text);

// Every page needs Preact, its hooks and htm, so Rollup joins them. The hooks import Preact by its bare name.
const input = `
  export * from "preact";
  export * from "./node_modules/preact/hooks/dist/hooks.module.js";
  export { default as htm } from "./node_modules/htm/dist/htm.module.js";`;
const resolve = '{ resolveId: (name) => (name === "preact" ? "node_modules/preact/dist/preact.module.js" : null) }';
const rollup = [
  "rollup",
  "--failAfterWarnings",
  "--no-treeshake",
  "--plugin",
  resolve,
  "--file",
  `${target}/preact.js`,
];
execFileSync("npm", ["exec", "--yes", "--prefer-offline", "--package", "rollup@4.71.1", "--", ...rollup], { input });

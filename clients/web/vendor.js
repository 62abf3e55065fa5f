// Copies the pinned Preact, htm and uqr into the static folder, with their licences. Run it after changing their versions.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

const target = new URL("threerows_web/static/vendor/", import.meta.url);
const files = {
  "preact.js": "preact/dist/preact.module.js",
  "hooks.js": "preact/hooks/dist/hooks.module.js",
  "htm.js": "htm/dist/htm.module.js",
  "uqr.js": "uqr/dist/index.mjs",
  "uqr-license.txt": "uqr/LICENSE",
  "preact-license.txt": "preact/LICENSE",
  "htm-license.txt": "htm/LICENSE",
};
const types = {
  "preact.d.ts": 'export * from "preact";\n',
  "hooks.d.ts": 'export * from "preact/hooks";\n',
  "uqr.d.ts":
    "export function encode(text: string, options?: { border?: number }): { size: number; data: boolean[][] };\n",
  "htm.d.ts":
    "declare const htm: { bind(h: Function): (strings: TemplateStringsArray, ...values: unknown[]) => any };\n" +
    "export default htm;\n",
};

mkdirSync(target, { recursive: true });
for (const [name, source] of Object.entries(files)) {
  const text = readFileSync(new URL(`node_modules/${source}`, import.meta.url), "utf8")
    .replace('from"preact"', 'from"./preact.js"') // a bare name would need an import map, which is an inline script
    .replace(/\/\/# sourceMappingURL=.*\n?/, "");
  writeFileSync(new URL(name, target), text);
}
for (const [name, text] of Object.entries(types)) writeFileSync(new URL(name, target), text);

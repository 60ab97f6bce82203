// Puts in dist/ all that the extension runs on.

import { copyFileSync } from "node:fs";
import { buildSync } from "esbuild";

buildSync({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
copyFileSync("../../grammar/moirai.tmLanguage.json", "dist/moirai.tmLanguage.json");

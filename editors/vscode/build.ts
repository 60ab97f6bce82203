// Puts in dist/ all that the extension runs on.

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const { metafile } = buildSync({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
copyFileSync("../../grammar/moirai.tmLanguage.json", "dist/moirai.tmLanguage.json");

const bundled = Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
const notices = [...new Set(bundled)].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`),
);
writeFileSync("dist/licences.txt", notices.join("\n\n"));

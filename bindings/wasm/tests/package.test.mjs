// The package as a user gets it.

import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { brotliCompressSync } from 'node:zlib';
import { atStart, cli, home, installed, output } from './support.mjs';

test('packed and installed in an empty folder, it runs the example and has types', (t) => {
  const folder = installed();
  t.after(() => rmSync(folder, { recursive: true }));

  const story = join(folder, 'tale.moi');
  writeFileSync(story, `import 'words.moi'\nimport './words.moi'\n${atStart("repeat(9) { record('{Word}') }")}`);
  writeFileSync(join(folder, 'words.moi'), "\ufefftable Word { 'å', 'b\\nc', '🐉' }");
  copyFileSync(join(home, 'example.mjs'), join(folder, 'example.mjs'));
  assert.equal(output('node', ['example.mjs', story, '7', '2'], folder), cli('run', story, '--seed', '7'));

  const use = "import { Story } from 'moirai';\nexport const year: string = Story.load('').world().year;\n";
  writeFileSync(join(folder, 'use.mts'), use);
  const tsc = () =>
    output(join(home, 'node_modules/.bin/tsc'), ['--strict', '--module', 'nodenext', 'use.mts'], folder);
  assert.throws(tsc, { stdout: /^use.mts\S+ error TS2322: Type 'number' is not assignable to type 'string'.\n$/ });
});

test('with Brotli, the engine is under 1 MiB and the explorer under 1.35', () => {
  const size = (/** @type {string} */ name) => brotliCompressSync(readFileSync(join(home, 'dist', name))).length;
  const [engine, explorer] = [size('moirai.wasm'), size('explorer.wasm')];
  assert.ok(engine < 2 ** 20 && explorer < 1.35 * 2 ** 20, `${engine} and ${explorer} bytes`);
});

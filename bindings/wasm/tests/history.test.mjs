// The same history as the command line's, byte for byte.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { Story, init } from 'moirai';
import { Explorer, init as initExplorer } from 'moirai/explorer';
import { cli, root } from './support.mjs';

await Promise.all([init(), initExplorer()]);

const SEED = '18446744073709551557';
// Of the other benchmarks, one is slow in a debug build and one has no early records.
const names = ['ages', 'annals', 'census', 'continent', 'duels', 'guilds', 'market', 'realms', 'valley', 'wide'];
const worlds = names.map((name) => `benches/worlds/${name}.moi`);

for (const path of [...worlds, 'stories/skerries.moi']) {
  test(path, () => {
    const years = /valley|skerries/.test(path) ? 300 : 6;
    const world = Story.load(readFileSync(resolve(root, path))).world(BigInt(SEED));
    world.run(years);
    const expected = cli('run', path, '--seed', SEED, '--years', String(years));
    assert.notEqual(expected, '');
    assert.ok(world.takeText() === expected);
    world.free();
  });
}

test('the explorer tells the same history, run in slices', () => {
  const [explorer, name] = [new Explorer(), 'benches/worlds/valley.moi'];
  explorer.request('open', { files: [{ name, text: readFileSync(resolve(root, name), 'utf8') }], seed: 'dragon' });
  for (let slice = 0; slice < 60; slice++) explorer.request('run', { world: 1, years: 60, millis: 0 });
  const page = explorer.request('records', { world: 1, limit: 1000 });
  assert.ok('ok' in page);
  const lines = page.ok.items.map(({ year, text }) => `${year}: ${text.map((part) => part.text).join('')}\n`);
  assert.equal(lines.join(''), cli('run', name, '--seed', 'dragon', '--years', '60'));
});

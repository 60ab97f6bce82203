import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { type Argument, Story, init, rewind } from 'moirai';
import { root } from './support.mjs';

await init();

const story = Story.load(readFileSync(join(root, 'tests/embedding/live.moi')));

test('a world runs in slices, asks the game and survives faults', () => {
  const answers: (Argument | undefined)[] = [13, undefined, 'dear', 2n ** 60n];
  const [asked, faults]: [Argument[][], string[]] = [[], []];
  const price = (...values: Argument[]) => answers[asked.push(values) - 1];
  const world = story.world(1, { surviveFaults: true, functions: { price }, warning: (it) => faults.push(it.code) });
  world.queueYears(4);
  assert.throws(() => world.runSlice(50, { cancel: () => true }), { code: 'cancelled' });
  assert.throws(() => world.call('trade()'), { code: 'paused' });
  assert.throws(() => world.queueDays(), { code: 'no-calendar' });
  const seen = new Set();
  while (!world.runSlice(50)) seen.add(world.paused && world.query('#Market.price'));
  assert.ok(seen.size > 5 && !seen.has(false) && !world.paused);
  assert.deepEqual(
    [asked[0], faults],
    [
      ['grain', 10],
      ['division-by-zero', 'bad-answer'],
    ],
  );
  const prices = world.takeRecords().map((record) => record.arguments);
  assert.deepEqual(
    prices,
    [11, 2n ** 60n].map((price) => ({ good: 'grain', price })),
  );
  world.run(1);
  assert.equal(Story.restore(rewind(world.save(), 4)).query('#Market.price'), 2n ** 60n);
  assert.deepEqual(
    world.why(1).causes,
    ['sell', 'trade'].map((rule) => ({ year: 2, rule })),
  );
  assert.throws(() => story.world(1, { functions: { prize: price } }), { code: 'bad-argument' });
});

test('what a function throws comes out of the slice', () => {
  const world = story.world(1, { functions: { price: () => world.year } });
  world.queueYears(1);
  assert.throws(() => world.runSlice(1e6), { code: 'busy' });
  world.run(0);
  assert.equal(world.query('#Market.price'), 11);
});

test('a game creates and sets entities', () => {
  const world = story.world(1, { keepHistory: true });
  const { created } = world.create(
    'Tile',
    2,
    ['x', 'y', 'ground', 'name'],
    [0, 0, null, 'é'.repeat(70), 1, 0, 'Deep Water', 'Å🐉'],
  );
  assert.deepEqual(created, [{ id: 'Tile:1' }, { id: 'Tile:2' }]);
  world.set(created, ['height', 'near'], [2.5, [], -1, created]);
  assert.deepEqual(world.properties('Tile:2').near, [
    { id: 'Tile:1', name: 'é'.repeat(70) },
    { id: 'Tile:2', name: 'Å🐉' },
  ]);
  assert.deepEqual(
    world.recordsOf('Tile:2').map((it) => it.text),
    ['Å🐉 is a spring', 'Å🐉 floods to 0.12'],
  );
  const many = Int32Array.from({ length: 20_000 }, (_, at) => at + 2);
  assert.deepEqual(world.create('Tile', 10_000, ['x', 'y'], many).created.at(-1), { id: 'Tile:10002' });
  assert.throws(() => world.create('Tile', 1, ['x', 'y'], [0, 0]), { code: 'duplicate-key' });
  assert.throws(() => world.create('Tile', 2, ['x', 'y'], [0, 0]), { code: 'bad-edit' });
  assert.throws(() => world.set(['Tile:1' as never], ['height'], [0]), { code: 'bad-argument' });
  assert.throws(() => world.set(created, ['near'], [[[] as never], []]), { code: 'bad-argument' });
});

test('endless play is watched, and keeps only its last years', () => {
  const world = story.world(1, { keepYears: 2, functions: { price: () => 20 } });
  const watcher = world.watch('Market.price');
  world.queueYears(1e9);
  world.runSlice(50_000);
  world.clearQueue();
  assert.ok(world.runSlice(1000) && world.year > 100);
  assert.equal(watcher.news().length, 1 + 201 * world.year);
  assert.throws(() => world.why(1), { code: 'bad-argument' });
  assert.match(world.why(world.year).text, /grain sells at 20/);
});

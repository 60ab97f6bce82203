import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Story, amend, init, rewind } from 'moirai';
import { root } from './support.mjs';

await init();

const read = (path: string) => readFileSync(join(root, 'tests/embedding', path));

function saved(years: number, keepHistory = false) {
  const world = Story.load(read('patch/first.moi')).world(7, { keepHistory });
  world.run(years);
  return world.save();
}

test('a save goes on under another story, seed and param', () => {
  const [save, options] = [saved(2), { story: read('patch/second.moi'), params: { toll: 9 } }];
  assert.throws(() => Story.fromSave(save, options), { code: 'pending-block' });
  const story = Story.fromSave(save, { ...options, dropPending: ['omen'] });
  const renamed = story.adjustments.find((it) => it.change === 'renamed');
  assert.deepEqual([renamed?.kind, renamed?.name], ['property', 'Town.people']);
  const worlds = [story.world(), story.world(7), story.world(8, { retell: true })];
  worlds.forEach((world) => world.run());
  const past = '1: Åby 1 rises, and asks 1\n2: Åby 2 rises, and asks 1\n';
  const future = '2: A plague comes\n3: Åby 3 is founded, and asks 9\n';
  assert.deepEqual(
    worlds.map((world) => world.takeText()),
    [future, future, past + future],
  );
  const agree = (query: string) => worlds.map((world) => world.query(query) === worlds[0]?.query(query));
  assert.deepEqual(agree('Town:2.people'), [true, true, true]);
  assert.deepEqual(agree('Town:3.people'), [true, true, false]);
});

test('a save is rewound and amended', () => {
  const save = rewind(saved(9), 3);
  assert.deepEqual(save, saved(3, true));
  assert.throws(() => rewind(save, 4), { code: 'bad-year' });
  assert.throws(() => rewind(save, 1.5), { code: 'bad-argument' });
  assert.throws(() => amend(save, [{ kind: 'hide', record: 4 }]), { code: 'bad-amendment' });
  const amended = amend(save, [
    { kind: 'rename', entity: { id: 'Town:1', name: 'Åby 1' }, name: 'Elmet' },
    { kind: 'reword', record: 2, text: 'All is {quiet}' },
    { kind: 'replace', old: 'asks', new: 'takes' },
    { kind: 'hide', record: 2 },
    { kind: 'hide', record: 3 },
    { kind: 'reveal', record: 3 },
  ]);
  const records = Story.restore(amended, { retell: true }).takeRecords();
  assert.deepEqual(
    records.map((it) => `${it.text} ${it.secret}`),
    ['Elmet rises, and takes 1 false', 'All is {quiet} true', 'Åby 3 rises, and takes 1 false'],
  );
});

test('a save of either version opens, unless that is cancelled', () => {
  const cancel = () => true;
  for (const save of [read('version-1.moisave'), saved(9)]) {
    assert.equal(Story.restore(save).takeText(), '');
    assert.throws(() => Story.restore(save, { cancel }), { code: 'cancelled' });
  }
  assert.throws(() => rewind(saved(9), 5, { cancel }), { code: 'cancelled' });
  assert.throws(() => Story.restore('text' as never), { code: 'bad-argument' });
});

test('a world with no history outlives a first save that is cancelled', () => {
  const world = Story.load(read('patch/first.moi')).world(7);
  world.run(4);
  assert.throws(() => world.save({ cancel: () => true }), { code: 'cancelled' });
  world.run(1);
  assert.deepEqual(world.save(), saved(5, true));
});

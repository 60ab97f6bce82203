import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Story, type Tale, init } from 'moirai';
import { root } from './support.mjs';

await init();

const story = Story.load(readFileSync(join(root, 'tests/embedding/feud.moi')));
const brief = (tales: Tale[]) => tales.map(({ turn, title, secret }) => `${turn}: ${title}${secret ? '!' : ''}`);

test('a game hears of tales, and the open ones survive a save', () => {
  assert.throws(() => story.world(1).watchTales(), { code: 'bad-watch' });
  const first = story.world(1, { keepHistory: true });
  const before = first.watchTales();
  first.run(3);
  first.call('slay(Person:2, Person:1)');
  const open = before.open();
  assert.deepEqual([brief(open), before.news(), before.news()], [['opened: Ödo lies unavenged'], open, []]);

  const world = Story.restore(first.save(), { keepHistory: true });
  const watcher = world.watchTales();
  assert.deepEqual([watcher.open(), watcher.news()], [open, []]);
  world.run(5);
  world.call('slay(Person:3, Person:2)');
  const [ended, ...others] = watcher.news();
  assert.deepEqual(ended, {
    id: open[0]?.id,
    turn: 'ended',
    shape: 'revenge',
    title: 'Ödo is avenged by Ada',
    links: [
      { start: 0, end: 3, entity: 'Person:1' },
      { start: 18, end: 21, entity: 'Person:3' },
    ],
    from: 3,
    to: 8,
    roles: {
      killer: { id: 'Person:2', name: 'Wulf' },
      victim: { id: 'Person:1', name: 'Ödo' },
      avenger: { id: 'Person:3', name: 'Ada' },
    },
    records: [1, 2],
    secret: false,
  });
  const texts = world.recordsById(ended.records).map((record) => record.text);
  assert.deepEqual(texts, ['Wulf kills Ödo', 'Ada kills Wulf']);
  assert.throws(() => world.recordsById([3]), { code: 'bad-argument' });
  world.run(21);
  world.call('poison(Person:1, Person:3)');
  assert.deepEqual(brief([...others, ...watcher.news()]), [
    'opened: Wulf lies unavenged',
    'dropped: Wulf lies unavenged',
    'opened: Ada lies unavenged!',
  ]);
  watcher.free();
  assert.throws(() => watcher.open(), { code: 'freed' });
});

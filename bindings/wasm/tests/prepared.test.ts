import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Story, init } from 'moirai';
import { root } from './support.mjs';

await init();

const story = Story.load(readFileSync(join(root, 'tests/embedding/typed.moi')));
const tom = { id: 'Person:1', name: 'Tom' };

test('what is prepared takes values, and text stays text', () => {
  const [world, enlist] = [story.world(), story.prepareCall('enlist')];
  const recruit = { id: 'Person:2', name: '雪 {x}' };
  const called = world.callWith(enlist, ['雪 {x}', tom, 2.5, 'Man at arms', true]);
  assert.deepEqual(called, { completed: true, created: [recruit] });
  assert.equal(world.callWith(enlist, ['Tom', null, 1, null, true]).completed, false);
  const strongest = story.prepareQuery('if $p.might > $least { $p } else { $p.lord }', { p: 'Person', least: 'float' });
  assert.deepEqual([world.askWith(strongest, [recruit, 2]), world.askWith(strongest, [recruit, 2.5])], [recruit, tom]);
  const hail = story.prepareDraw('Hail', { who: 'string', p: 'Person' });
  assert.equal(world.drawWith(hail, ['Person:1', recruit]), 'Person:1 hails 雪 {x}, a Man at arms');
});

test('numbers arrive as they were', () => {
  const world = story.world();
  const [whole, real] = [story.prepareQuery('$n', { n: 'number' }), story.prepareQuery('$n', { n: 'float' })];
  for (const n of [-3, 2n ** 63n - 1n]) assert.equal(world.askWith(whole, [n]), n);
  for (const n of [0.1 + 0.2, 6e22, Math.PI * 1e-300]) assert.equal(world.askWith(real, [n]), n);
  for (const n of [NaN, Infinity]) assert.throws(() => world.askWith(real, [n]), { code: 'bad-value' });
  assert.throws(() => world.askWith(whole, [2n ** 63n]), { code: 'bad-argument' });
});

test('what does not fit is refused', () => {
  const [world, train] = [story.world(), story.prepareCall('train')];
  assert.throws(() => story.prepareCall('enlst'), { code: 'bad-call' });
  assert.throws(() => world.callWith(train, ['Tom']), { code: 'bad-value', message: /never taken for an entity/ });
  assert.throws(() => world.callWith(train, [{ id: 'Person:9' }]), { code: 'bad-value' });
  assert.throws(() => world.callWith(train, [{ id: 'Persona:1' }]), { code: 'bad-argument' });
  assert.throws(() => world.callWith(train, [undefined as never]), { code: 'bad-argument' });
  assert.throws(() => world.askWith(train as never, [tom]), { code: 'bad-argument' });
  train.free();
  assert.throws(() => world.callWith(train, [tom]), { code: 'freed' });
  assert.equal(world.takeText(), '');
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Story, init } from 'moirai';

await init();

const DAYS = `@calendar(2, 3) enum Moon { Wolf, Hare }
@date('{day} {month} {era}') singleton Time { @secret prop era: number }
@frequency(1, EveryXDay, 1) event dawn { record('dawn') }`;

test('a world runs by days, and dates its records', () => {
  const world = Story.load(DAYS).world(1);
  world.runDays(4);
  const today = { year: 1, month: 2, monthName: 'Hare', day: 2, dayOfYear: 4, daysInYear: 5, elapsed: 8 };
  assert.deepEqual(world.today, today);
  const { year, date, publicDate } = world.takeRecords()[2] ?? {};
  assert.deepEqual([year, date, publicDate], [1, '1 Hare 0', '1']);
  world.runDays();
  assert.equal(world.takeText(), '3 Hare 0: dawn\n');
  assert.throws(() => world.runDays(0.5), { code: 'bad-argument' });
});

test('a story with no calendar has no days', () => {
  const world = Story.load('').world(1);
  assert.throws(() => world.runDays(), { code: 'no-calendar' });
  world.run();
  assert.deepEqual([world.today, world.year], [null, 1]);
});

// benches/frame.rs through JavaScript. bindings/frame runs it, in the repository's root. Node has no clock for one thread,
// so each time is the lesser of the process's and the wall's.
import { readFileSync } from 'node:fs';
import { Story, init } from 'moirai';

const [STEPS, SIDE] = [2000, 256];

function micros(work: () => unknown): number {
  const [used, begun] = [process.cpuUsage(), performance.now()];
  work();
  const [passed, { user, system }] = [1000 * (performance.now() - begun), process.cpuUsage(used)];
  return Math.min(passed, user + system);
}

function frame(name: string, params: Record<string, number>) {
  const read = (path: string) => readFileSync(path, 'utf8');
  const imports = (_: string, path: string) => ({ name: path, text: read(`stories/${path}`) });
  const story = Story.load(read(`stories/${name}.moi`) + read('benches/frame.moi'), { params, imports });
  const world = story.world(42, { keepHistory: true });
  const report = (work: string, times: number[], rank: number) =>
    console.log(
      `${name}\t${work}\t${times
        .sort((a, b) => a - b)
        .at(rank)
        ?.toFixed(2)}`,
    );
  world.run(450);
  world.queueYears(50);
  const slices = [];
  while (world.paused) slices.push(micros(() => world.runSlice(STEPS)));
  report('slice, 99 in 100', slices, slices.length * 0.99);
  report('slice, longest', slices, -1);
  world.call("arrive('Quentin Guest')");

  const [give, visit] = [story.prepareCall('give'), story.prepareCall('visit')];
  const gifts = story.prepareQuery('$g.gifts + $n', { g: 'Guest', n: 'number' });
  const welcome = story.prepareDraw('Welcome', { g: 'Guest', who: 'string' });
  const guest = { id: 'Guest:1' };
  const [people, records] = [Number(world.query('count Person $p')), world.takeRecords().length];
  const tile = (_: unknown, at: number) => [at % SIDE, Math.floor(at / SIDE), at / 7, at % 3 === 0];
  const tiles = Array.from({ length: SIDE * SIDE }, tile).flat();

  function deed(at: number) {
    const person = { id: `Person:${1 + ((at * 7919) % people)}` };
    world.callWith(visit, [person]);
    return person;
  }

  function time(workName: string, count: number, work: (at: number) => unknown) {
    const round = (first: number) => () => {
      for (let at = first; at < first + count; at++) work(at);
    };
    report(
      workName,
      Array.from({ length: 9 }, (_, at) => micros(round(at * count)) / count),
      4,
    );
  }

  time('records after a deed', 200, (at) => world.recordsOf(deed(at)));
  time('causes after a deed', 200, (at) => [deed(at), world.why(1 + ((at * 7919) % records))]);
  time('prepared query', 10_000, () => world.askWith(gifts, [guest, 1]));
  time('prepared call', 10_000, () => world.callWith(give, [guest, 1]));
  time('query as text', 500, () => world.query('Guest:1.gifts + 1'));
  time('call as text', 500, () => world.call('give(Guest:1, 1)'));
  time('draw after a call', 5000, () => [world.callWith(give, [guest, 1]), world.drawWith(welcome, [guest, 'Tom'])]);
  time('map of 256 by 256', 1, () => world.create('Tile', SIDE * SIDE, ['x', 'y', 'height', 'wet'], tiles));
  world.free();
}

await init();
frame('realm', {});
frame('nation', { people: 100_000 });

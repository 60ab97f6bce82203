// Times each request of the explorer, and a plain run, on two long histories: node measure.mjs [RELEASE_BINARY]
// With a binary it times `moirai serve` and `moirai run`, and without one this package. Times are of the CPU, on Linux,
// but a request to the server is timed by the clock, since it has a thread that ends with it.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Story, init } from 'moirai';
import { Explorer, init as initExplorer } from 'moirai/explorer';

const binary = process.argv[2];
const read = (/** @type {string} */ name) =>
  readFileSync(new URL(`../../benches/worlds/${name}.moi`, import.meta.url), 'utf8');
const cpu = () => Number(readFileSync('/proc/self/schedstat', 'utf8').split(' ')[0]) / 1e6;
const now = binary ? () => performance.now() : cpu;
const report = (/** @type {number} */ millis, what = '') => console.log(`${millis.toFixed(0).padStart(6)} ms  ${what}`);

/** @param {string} path @param {number} years */
function run(path, years) {
  if (binary) {
    const script = 'TIMEFORMAT="%U %S"; time "$0" run "$1" --years $2 >/dev/null';
    const times = spawnSync('bash', ['-c', script, binary, path, String(years)], { encoding: 'utf8' }).stderr;
    return times.split(' ').reduce((sum, seconds) => sum + 1000 * Number(seconds), 0);
  }
  const [begun, world] = [cpu(), Story.load(readFileSync(path)).world()];
  for (let done = 0; done < 100; done++) {
    world.run(years / 100);
    world.takeText();
  }
  world.free();
  return cpu() - begun;
}

/** @param {string} path */
async function connect(path) {
  if (!binary) {
    const explorer = new Explorer();
    return { send: async (body = '') => explorer.handle(body), end: () => explorer.free() };
  }
  const server = spawn(binary, ['serve', path, '--port', '0', '--no-open']);
  const address = `${String(await once(server.stdout, 'data')).trim()}api`;
  const headers = { 'Content-Type': 'application/json' };
  const send = async (body = '') => (await fetch(address, { method: 'POST', headers, body })).text();
  return { send, end: () => server.kill() };
}

/** @param {string} path @param {{ years: number, place: string, rule: string, figures: string[] }} world */
async function explore(path, { years, place, rule, figures }) {
  const { send, end } = await connect(path);
  /** @param {string} method @param {object} params */
  async function ask(method, params = {}, shown = true) {
    const begun = now();
    const answer = await send(JSON.stringify({ method, params: method === 'open' ? params : { world: 1, ...params } }));
    if (shown) report(now() - begun, `${method} ${JSON.stringify(params)}`);
    if (answer.startsWith('{"error"')) throw new Error(answer);
    return JSON.parse(answer).ok;
  }
  try {
    let { status } = await ask('open', { files: [{ name: path, text: readFileSync(path, 'utf8') }] }, false);
    while (status.years < years) status = await ask('run', { years }, false);
    console.log(`${status.records} records, ${status.changes} changes, ${status.entities.Person} people`);
    const [year, entity, typeName] = [status.year - 10, `Person:${status.entities.Person >> 1}`, 'Person'];
    const begun = now();
    for (let id = 1; id < 6; id++) {
      for (const method of ['family', 'changes']) await ask(method, { entity: `Person:${id}` }, false);
      await ask('records', { filter: { entity: `Person:${id}` } }, false);
    }
    await ask('firings', { limit: 0 }, false);
    await ask('entity', { entity, year: status.firstYear }, false);
    report(now() - begun, 'all the indexes');
    for (const secrets of [true, false]) await ask('chronicle', { secrets });
    const filters = [{}, { from: year }, { minWeight: 2 }, { secrets: false }, { tags: ['family'] }, { entity }];
    for (const filter of [...filters, { text: 'born' }, { text: 'a holt' }]) await ask('records', { filter });
    for (const filter of [{}, { entity }, { entity: place }, { rule }])
      await ask('firings', { filter, newestFirst: true });
    await ask('firings');
    await ask('why', { record: status.records });
    await ask('why', { entity, property: 'alive' });
    for (const method of ['entity', 'changes', 'family']) await ask(method, { entity });
    for (const method of ['entity', 'changes']) await ask(method, { entity: place });
    await ask('entity', { entity, year });
    await ask('entities', { search: 'al' });
    for (const column of ['birthdate', 'name', 'partner']) await ask('entities', { typeName, sort: { column } });
    await ask('entities', { typeName, sort: { column: 'name' }, year: year - 3 });
    await ask('query', { query: 'each Person $p: (alive)' });
    await ask('query', { query: 'count Person $p: (alive)', year: year - 1 });
    await ask('query', { query: 'each Person $p: (alive, partner.home != home)', year: year - 2 });
    await ask('series', { measures: [{ typeName }] });
    for (const property of ['alive', 'stage', 'birthdate', 'partner', ...figures]) {
      await ask('series', { measures: [{ typeName, property }] });
    }
    await ask('series', { measures: [{ typeName, property: 'birthdate', aggregate: 'min' }] });
    for (const query of [
      'count Person $p: (alive, partner = null)',
      'avg Person $p: (alive, #Time.year - birthdate)',
    ]) {
      await ask('series', { measures: [{ query }] });
    }
    await ask('rules');
  } finally {
    end();
  }
}

await Promise.all([init(), initExplorer()]);
const folder = mkdtempSync(join(tmpdir(), 'moirai-'));
const continent = read('continent').replace(/(towns\(\): number \{\s+)100/, '$11000');
// Each has an entity with a long history, a rule whose firings are large, and more properties to chart.
for (const { name, text, ...world } of [
  {
    name: 'valley',
    text: read('valley'),
    years: 10_000,
    place: 'Hamlet:1',
    rule: 'feast_day',
    figures: ['piety', 'trade'],
  },
  { name: 'continent', text: continent, years: 100, place: 'Town:1', rule: 'year_passes', figures: [] },
]) {
  const { years } = world;
  const path = join(folder, `${name}.moi`);
  writeFileSync(path, text);
  report(Math.min(run(path, years), run(path, years)), `${name}: run ${years} years`);
  await explore(path, world);
}
rmSync(folder, { recursive: true });

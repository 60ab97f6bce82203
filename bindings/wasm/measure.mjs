// Times each request of the explorer, and a plain run, on two long histories: node measure.mjs [RELEASE_BINARY]
// With a binary it times `moirai serve` and `moirai run`, and without one this package. Times are of the CPU, on Linux.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Explorer, Story, init } from 'moirai';

const binary = process.argv[2];
const read = (/** @type {string} */ name) =>
  readFileSync(new URL(`../../benches/worlds/${name}.moi`, import.meta.url), 'utf8');
const cpu = (pid = process.pid) => Number(readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[0]) / 1e6;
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
    return { send: async (body = '') => explorer.handle(body), pid: process.pid, end: () => explorer.free() };
  }
  const server = spawn(binary, ['serve', path, '--port', '0', '--no-open']);
  const address = `${String(await once(server.stdout, 'data')).trim()}api`;
  const headers = { 'Content-Type': 'application/json' };
  const send = async (body = '') => (await fetch(address, { method: 'POST', headers, body })).text();
  return { send, pid: server.pid, end: () => server.kill() };
}

/** @param {string} path @param {number} years */
async function explore(path, years) {
  const { send, pid, end } = await connect(path);
  /** @param {string} method @param {object} params */
  async function ask(method, params = {}, shown = true) {
    const begun = cpu(pid);
    const answer = await send(JSON.stringify({ method, params: method === 'open' ? params : { world: 1, ...params } }));
    if (shown) report(cpu(pid) - begun, `${method} ${JSON.stringify(params)}`);
    if (answer.startsWith('{"error"')) throw new Error(answer);
    return JSON.parse(answer).ok;
  }
  try {
    let { status } = await ask('open', { files: [{ name: path, text: readFileSync(path, 'utf8') }] }, false);
    while (status.years < years) status = await ask('run', { years }, false);
    console.log(`${status.records} records, ${status.changes} changes, ${status.entities.Person} people`);
    const [year, entity, typeName] = [status.year - 10, `Person:${status.entities.Person >> 1}`, 'Person'];
    const begun = cpu(pid);
    for (let id = 1; id < 6; id++) {
      for (const method of ['family', 'changes']) await ask(method, { entity: `Person:${id}` }, false);
      await ask('records', { filter: { entity: `Person:${id}` } }, false);
    }
    report(cpu(pid) - begun, 'all the indexes');
    await ask('chronicle');
    for (const filter of [{}, { from: year }, { minWeight: 2 }, { secrets: false }, { text: 'born' }, { entity }]) {
      await ask('records', { filter });
    }
    for (const filter of [{}, { entity }]) await ask('firings', { filter, newestFirst: true });
    await ask('why', { record: status.records });
    for (const method of ['entity', 'changes', 'family']) await ask(method, { entity });
    await ask('entity', { entity, year });
    await ask('entities', { search: 'al' });
    for (const column of ['birthdate', 'name', 'partner']) await ask('entities', { typeName, sort: { column } });
    await ask('query', { query: 'each Person $p: (alive)' });
    await ask('query', { query: 'count Person $p: (alive)', year: year - 1 });
    for (const property of ['alive', 'stage', 'birthdate']) await ask('series', { measures: [{ typeName, property }] });
    await ask('rules');
  } finally {
    end();
  }
}

await init();
const folder = mkdtempSync(join(tmpdir(), 'moirai-'));
const continent = read('continent').replace(/(towns\(\): number \{\s+)100/, '$11000');
for (const { name, text, years } of [
  { name: 'valley', text: read('valley'), years: 10_000 },
  { name: 'continent', text: continent, years: 100 },
]) {
  const path = join(folder, `${name}.moi`);
  writeFileSync(path, text);
  report(Math.min(run(path, years), run(path, years)), `${name}: run ${years} years`);
  await explore(path, years);
}
rmSync(folder, { recursive: true });

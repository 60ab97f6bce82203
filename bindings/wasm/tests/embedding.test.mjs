import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MoiraiError, Story, init } from 'moirai';
import { atStart } from './support.mjs';

await init();

const TOWNS = `param growth = 1
entity Town {
    prop size: number
    prop rivals: [Town]
}
table Motto { 'Long live {$t.name}' }
@frequency(1, EveryXYear, 1)
@tag('towns')
event founding {
    create Town $t: 'Åby {random(1000000)}' { size := growth }
    record('🐉 {$t.name} rises', 2)
}
event feud($a: Town, $b: Town) {
    add($a.rivals, $b)
    set $a.size = 9007199254740993
    debug('feud')
}`;

test('records come once, with links in UTF-16 units', () => {
  const world = Story.load(TOWNS).world('dragon');
  world.run();
  const name = world.entities('Town')[0]?.name ?? '';
  const links = [{ start: 3, end: 3 + name.length, entity: 'Town:1' }];
  const text = `🐉 ${name} rises`;
  const dates = { year: 1, date: '1', publicDate: '1' };
  const record = { id: 1, ...dates, text, weight: 2, rule: 'founding', tags: ['towns'], secret: false, links };
  assert.deepEqual(world.takeRecords(), [{ ...record, arguments: {} }]);
  assert.deepEqual([world.takeRecords(), world.year, world.find(name)], [[], 1, [{ id: 'Town:1', name }]]);
});

test('queries, calls, watchers and draws', () => {
  const logs = /** @type {string[]} */ ([]);
  const story = Story.load(TOWNS, { params: { growth: 5 }, queries: { people: 'sum Town $t: (size)' } });
  const world = story.world(1, { keepHistory: true, debug: (text) => logs.push(text) });
  world.run(1);
  const watcher = world.watch('Town.size', 'Town.rivals');
  world.run(1);
  assert.equal(world.ask('people'), 10);
  world.call('feud(Town:1, Town:2)');
  const [first, second] = world.entities('Town');
  assert.ok(first);
  assert.deepEqual(world.properties(first), { name: first.name, size: 9007199254740993n, rivals: [second] });
  assert.deepEqual(watcher.news(), [
    { kind: 'changed', year: 2, entity: second, property: 'size', old: 0, value: 5 },
    { kind: 'added', year: 2, entity: first, property: 'rivals', value: second },
    { kind: 'changed', year: 2, entity: first, property: 'size', old: 5, value: 9007199254740993n },
  ]);
  assert.deepEqual([watcher.news(), logs, world.query('each Town $t: (size = 5)')], [[], ['feud'], [second]]);
  assert.equal(world.draw('Motto', { t: first }), `Long live ${first.name}`);
});

test('a restored world goes on as the first does, and a damaged save is refused', () => {
  const world = Story.load(TOWNS).world(7);
  world.run(3);
  world.call('feud(Town:1, Town:2)');
  world.takeText();
  const save = world.save();
  const again = Story.restore(save, { queries: { feuds: 'count Town $t: (size > 1)' } });
  [world, again].forEach((it) => it.run(3));
  assert.deepEqual([again.takeRecords(), again.ask('feuds')], [world.takeRecords(), 1]);
  assert.throws(() => Story.restore(save.subarray(0, -9)), { code: 'save-truncated' });
});

test('imports come through the host, and errors are data', () => {
  const text = `import 'words.moi'\n${atStart("record('{Word}')")}`;
  const world = Story.load(text, { imports: (_, name) => ({ name, text: "table Word { 'hello' }" }) }).world();
  world.run(0);
  assert.equal(world.takeText(), '0: hello\n');
  const imports = () => {
    throw new Error('it is not in the pack');
  };
  assert.throws(
    () => Story.load(text, { name: 'tale.moi', imports }),
    (error) => {
      assert.ok(error instanceof MoiraiError);
      const { file, line, label } = error.diagnostics[0] ?? {};
      assert.deepEqual([error.code, file, line, label], ['bad-import', 'tale.moi', 1, 'it is not in the pack']);
      return true;
    },
  );
});

test('limits and cancel end a run, and keep its records', () => {
  const endless = atStart("record('begun')\nrepeat(1000000000000) { var $x: random(2) }");
  const limited = Story.load(endless, { limits: { steps: 1000 } }).world();
  assert.throws(() => limited.run(), { code: 'limit' });
  const world = Story.load(endless).world();
  assert.throws(() => world.run(1, { cancel: () => true }), { code: 'cancelled' });
  assert.deepEqual([limited.takeText(), world.takeText()], ['0: begun\n', '0: begun\n']);
  const hoarder = Story.load(TOWNS.replace(/create.*\n.*\n/, "record('a')\n"), { limits: { memoryBytes: 1e6 } });
  assert.throws(() => hoarder.world().run(1e6), { code: 'limit' });
  hoarder.world(1, { records: false }).run(1e6);
});

test('a wrong use is an error, and the engine goes on', () => {
  const story = Story.load(TOWNS);
  const world = story.world();
  const uses = [
    () => story.world(2 ** 60),
    () => story.world(' '),
    () => world.run(-1),
    () => world.entities('Nope'),
    () => world.properties('Town:9'),
    () => world.ask('nope'),
    () => Story.load(TOWNS, { limits: { steps: -1 } }),
  ];
  uses.forEach((use) => assert.throws(use, { code: 'bad-argument' }));
  const other = story.world();
  assert.throws(() => other.run(1e5, { cancel: () => world.year > 0 }), { code: 'busy' });
  other.free();
  other.free();
  assert.throws(() => other.run(), { code: 'freed' });
  story.free();
  world.run(2);
  assert.equal(world.takeRecords().length, 2);
});

test('stories as deep as the limits allow fit the stack', () => {
  /** @type {[string, string][]} */
  const shapes = [
    ['(', ')'],
    ['max(0, ', ')'],
    ['if true { ', ' } else { 0 }'],
    ['match 1 { 1 => ', ', _ => 0 }'],
    ['sum Time $t#: (', ')'],
    ["'{", "}'"],
  ];
  for (const [open, close] of shapes) {
    const nested = (/** @type {number} */ depth) => {
      const opens = Array.from({ length: depth }, (_, at) => open.replace('#', String(at)));
      return atStart(`var $x: ${opens.join('')}1${close.repeat(depth)}\nrecord('{$x}')`);
    };
    let depth = 70;
    for (; ; depth--) {
      try {
        const world = Story.load(nested(depth)).world();
        world.run(0);
        assert.equal(world.takeText(), '0: 1\n');
        break;
      } catch (error) {
        assert.ok(error instanceof MoiraiError && /limit/.test(error.code), `${open}: ${error}`);
      }
    }
    assert.ok(depth > 15 && depth < 70, `${open} nests ${depth} deep`);
    assert.throws(() => Story.load(nested(20000)), { code: /limit/ });
  }
  const down = 'function down($n: number): number { if $n = 0 { 0 } else { 1 + down($n - 1) } }\n';
  const tables = Array.from({ length: 5000 }, (_, at) => `table T${at} { '{T${at + 1}}' }\n`).join('');
  const world = Story.load(`${down}${tables}table T5000 { 'end' }\n${atStart("record('{down(9000)} {T0}')")}`).world();
  world.run(0);
  assert.equal(world.takeText(), '0: 9000 end\n');
});

test('bytes are UTF-8, and any others get an error that says so', () => {
  const text = "\ufeff@start\nevent only { record('å') }";
  const world = Story.load(Buffer.from(text)).world();
  world.run(1);
  assert.match(world.takeText(), /: å\n$/);
  assert.throws(() => Story.load(Buffer.from(text, 'utf16le')), { code: 'encoding', message: /probably UTF-16,/ });
  assert.throws(() => Story.load(Buffer.from(text.slice(1), 'latin1')), { code: 'encoding', message: /:2:22/ });
});

// Keeping a world, and that nothing kept is lost without a question.
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import axe from 'axe-core';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { BACK_ENDS, explore, textOf, textsOf } from './explorer';
import { moirai } from './hosts';

const run = (...args: string[]) => execFileSync(moirai, ['run', ...args], { encoding: 'utf8', stdio: 'pipe' });
const lines = (history: string) => history.trimEnd().split('\n');

const TALLY = `enum Mood { Calm, Very_Cross }
entity Town {}
@start
event founding {
    create Town $t: 'Aldmere'
    schedule($t, 50) { record('A bell rings') }
}
@frequency(1, EveryXYear, 1)
event tick { record('Luck {random(1, 1000000)}') }
event riot($in: Town, $cry: string, $mood: Mood, $share: percentage, $armed: bool, $dead: number) {
    record('{$in.name}: {$cry} {$mood} {$share} {$armed} {$dead}')
    if $dead = 13 { record('{1 / ($dead - 13)}') }
}
`;

/** The Canon page of a tab. */
function canonOf(page: Page) {
  const main = page.getByRole('main');
  const button = (name: string) => main.getByRole('button', { name, exact: true });
  const says = (text: string) => textOf(main.locator('header')).toContain(text);
  const settled = () => page.locator('main[aria-busy=false]').waitFor();
  return {
    button,
    says,
    settled,
    async ask(verb: 'Keep' | 'Go back', year: number) {
      await page.getByRole('navigation', { name: 'Pages' }).getByRole('link', { name: 'Canon' }).click();
      await settled();
      await page.getByLabel('Keep up to').fill(String(year));
      await button(verb).click();
    },
    async keep(year: number) {
      await this.ask('Keep', year);
      await says(`Kept up to ${year}`);
    },
    async download(path: string) {
      const downloaded = page.waitForEvent('download');
      await button('Download save').click();
      await (await downloaded).saveAs(path);
      return path;
    },
    async open(path: string) {
      const chooser = page.waitForEvent('filechooser');
      await button('Open a save').click();
      await (await chooser).setFiles(path);
    },
  };
}

async function tally(backEnd: (typeof BACK_ENDS)[number], options?: BrowserContextOptions) {
  const explorer = await explore(backEnd, 'story', options);
  if (backEnd === 'server') writeFileSync(explorer.story, TALLY);
  else await explorer.write(TALLY);
  await textOf(explorer.records).toContain('Luck');
  return { ...explorer, canon: canonOf(explorer.page), save: explorer.story.replace(/moi$/, 'moisave') };
}

describe.each(BACK_ENDS)('%s', (backEnd) => {
  test('a long story in parts keeps its past through five edits', async () => {
    const explorer = await explore(backEnd, 'canon?years=200', {}, 'ilmarch.moi');
    const { page, story, main, records, link, button, write } = explorer;
    const [canon, save] = [canonOf(page), join(story, '../downloaded.moisave')];
    const [first, part] = [story, join(story, '../ilmarch/faiths.moi')];
    const texts = Object.fromEntries([first, part].map((file) => [file, readFileSync(file, 'utf8')]));
    const fever = "@frequency(1, EveryXYear, 5)\nevent fever { record('A fever, and {random(1000)} dead') }\n";
    const walls = "@start\nevent walls {\n    set #Realm.walled = true\n    record('The realm is walled')\n}\n";
    const edits: [file: string, edit: (text: string) => string, adjustment: string, future: string][] = [
      [first, (it) => it.replace('swear to be one', 'vow to be one') + fever, 'union is edited', 'A fever'],
      [
        first,
        (it) => it.replace('event fever', "@was('fever')\nevent ague").replace('A fever', 'An ague'),
        'ague',
        'An ague',
      ],
      [
        first,
        (it) => it.replace('prop treasury', 'prop walled: bool\n    prop treasury') + walls,
        'Realm.walled',
        'is walled',
      ],
      [
        part,
        (it) => it.replace('random(3, 12)) { trial($faith) }', 'random(3, 9)) { trial($faith) }'),
        'is edited',
        'An ague',
      ],
      [first, (it) => it.replace("record('An ague", "record('A sweat"), 'ague is edited', 'A sweat'],
    ];

    await canon.keep(750);
    let past = run(story, '--years', '50');
    for (const [at, [file, edit, adjustment, future]] of edits.entries()) {
      await link('Story').click();
      await page
        .getByLabel('Part', { exact: true })
        .selectOption(backEnd === 'server' ? file : relative(join(story, '..'), file));
      await expect.poll(() => page.title()).toContain(basename(file));
      await write((texts[file] = edit(texts[file])));
      await textOf(page.getByRole('region', { name: 'Adjustments' })).toContain(adjustment);
      await textOf(main.locator('.future .prose')).toContain(future);
      if (backEnd === 'server') await button('Save').click();
      const before = await main.locator('.future .prose').allInnerTexts();
      await button('Try another seed').click();
      await textsOf(main.locator('.future .prose')).not.toEqual(before);
      await canon.settled();
      const seen = await main.locator('.future .prose').first().innerText();

      await canon.keep(775 + 25 * at);
      const history = run(await canon.download(save));
      expect(history.slice(0, past.length)).toBe(past);
      expect(history.slice(past.length).split('\n')[0]).toContain(seen);
      past = history;
    }
    if (backEnd === 'server') for (const file of [first, part]) expect(readFileSync(file, 'utf8')).toBe(texts[file]);

    await page.reload();
    await canon.says('Kept up to 875');
    await textOf(main.locator('.seam.label')).toBe('CANON ENDS IN 875');
    const kept = lines(past).map((line) => line.replace(/^\d+: /, ''));
    await textsOf(main.locator('li:not(.future) .prose')).toEqual(kept.slice(-8));

    // Why quotes the rule as it was, which the editor does not have.
    await link('Records').click();
    await page.getByLabel('Text').fill('swear realm');
    await textOf(records.first()).toContain('swear to be one');
    await link('why?').click();
    await textOf(main.locator('.quoted').first()).toMatch(/^ilmarch.moi \(until 750\):\d+ /);
    expect(await main.locator('.quoted a').count()).toBe(0);
  });

  test('the past is amended, and a deed joins it', async () => {
    const { page, main, records, alerts, link, button, enter, canon, save } = await tally(backEnd);
    await canon.keep(3);
    await page.getByLabel('At the end of').fill('4');
    await page.getByRole('combobox', { name: '$in' }).fill('aldm');
    await page.keyboard.press('Enter');
    await button('Aldmere ×').waitFor();
    await page.getByLabel('$cry').fill("It's {ours} \\o/");
    await page.getByLabel('$mood').selectOption('Very Cross');
    await page.getByLabel('$share').fill('12.5');
    await page.getByLabel('$armed').selectOption('true');
    await page.getByLabel('$dead').fill('13');
    await button('Run it, and keep').click();
    await textOf(alerts).toMatch(/Nothing was changed.*zero/);
    await canon.says('Kept up to 3');
    await page.getByLabel('$dead').fill('-2');
    await button('Run it, and keep').click();
    await canon.says('Kept up to 4');
    await textOf(records.nth(4)).toBe("Aldmere: It's {ours} \\o/ Very Cross 12.5% true -2");

    const row = (at: number) => main.getByRole('list', { name: 'Records' }).getByRole('listitem').nth(at);
    const amend = (at: number) => row(at).getByRole('button', { name: 'amend' });
    expect(await amend(5).count()).toBe(0);
    await amend(0).click();
    await enter("The record's text", 'A quiet year');
    await textOf(records.first()).toBe('A quiet year');
    for (const [at, verb, marks] of [
      [1, 'Hide', 1],
      [2, 'Hide', 2],
      [1, 'Reveal', 1],
    ] as const) {
      await amend(at).click();
      await button(verb).click();
      await expect.poll(() => main.locator('.chip.secret').count()).toBe(marks);
    }
    await textOf(row(2)).toContain('secret');
    await link('Aldmere').click();
    await button('Rename').click();
    await enter('The name that it has always had', 'Eastmere');
    await textOf(main.getByRole('heading', { level: 1 })).toBe('Eastmere');
    await link('Canon').click();
    expect(run(await canon.download(save))).toMatch(/^1: A quiet year\n(.*\n)+4: Eastmere: It's/);
  });

  test('an edit that the world cannot take is a problem, until what is pending is dropped', async () => {
    const { page, main, link, button, write, canon, questions, save } = await tally(backEnd);
    await canon.keep(10);
    await link('Story').click();
    await write(TALLY.replace(/ *schedule.*\n/, ''));
    await textOf(page.getByRole('list', { name: 'Problems' })).toContain('due in 50');
    await link('Canon').click();
    expect(await canon.button('Keep').isDisabled()).toBe(true);
    await button('Drop the pending blocks').click();
    expect(questions.asked).toEqual([expect.stringContaining('`founding`')]);
    await textOf(main.getByRole('region', { name: 'Adjustments' })).toContain('dropped');
    await canon.keep(60);
    expect(run(await canon.download(save))).not.toContain('A bell');
  });

  test('going back asks first, and a save opens again', async () => {
    const { page, alerts, records, canon, questions, save } = await tally(backEnd);
    await canon.keep(20);
    const history = run(await canon.download(save));
    questions.answer = false;
    await canon.ask('Go back', 5);
    await canon.button('Keep nothing').click();
    await expect.poll(() => questions.asked).toEqual([expect.stringContaining('15 kept years'), expect.anything()]);
    await canon.says('Kept up to 20');
    questions.answer = true;
    await canon.ask('Go back', 5);
    await canon.says('Kept up to 5');

    writeFileSync(`${save}.cut`, readFileSync(save).subarray(0, -9));
    await canon.open(`${save}.cut`);
    await textOf(alerts).toContain('cut short');
    await canon.open(save);
    await canon.says('Kept up to 20');
    await page.reload();
    await textOf(records.last()).toBe(lines(history)[19].slice('20: '.length));
    // On the site it is a story of its own, so that nothing is replaced.
    expect(questions.asked.some((it) => it.includes('It is in no file'))).toBe(backEnd === 'server');
  });

  test('two tabs share what is kept, and one that missed a change replaces nothing', async () => {
    const { page, canon } = await tally(backEnd);
    await canon.keep(10);
    const tabs = [await page.context().newPage(), await page.context().newPage()];
    await tabs[1].addInitScript(() => (BroadcastChannel.prototype.addEventListener = () => {}));
    for (const tab of tabs) await tab.goto(page.url());
    const [hearing, deaf] = tabs.map(canonOf);
    await deaf.says('Kept up to 10');
    await canon.keep(30);
    await hearing.says('Kept up to 30');
    await deaf.ask('Keep', 15);
    await textOf(tabs[1].getByRole('alert')).toContain('another tab');
    await deaf.says('Kept up to 30');
  });
});

test.each(['light', 'dark'] as const)(
  'the page fits a phone and is accessible, in the %s theme',
  async (colorScheme) => {
    const { page, main, canon } = await tally('server', { viewport: { width: 360, height: 700 }, colorScheme });
    await canon.keep(3);
    await main.getByRole('button', { name: 'amend' }).first().click();
    await canon.settled();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate<axe.AxeResults>('axe.run()');
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  },
);

test('what the storage refuses is told of, and can be downloaded', async () => {
  const { page, alerts, canon, save } = await tally('wasm');
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('full', 'QuotaExceededError');
    };
  });
  await canon.keep(7);
  await textOf(alerts).toContain('not being stored');
  const downloaded = page.waitForEvent('download');
  await alerts.getByRole('button', { name: 'Download save' }).click();
  await (await downloaded).saveAs(save);
  expect(lines(run(save))).toHaveLength(7);
});

test('a save of version 1 opens on the site, in its own language', async () => {
  const { page, records, alerts } = await explore('wasm', 'canon');
  const save = join(import.meta.dirname, '../../tests/embedding/first-edition.moisave');
  await canonOf(page).open(save);
  await canonOf(page).says('Kept up to');
  await textOf(records.last()).toBe(
    lines(run(save))
      .at(-1)!
      .replace(/^\d+: /, '')
      .replace(/\s+/g, ' ')
      .trim(),
  );
  expect(await alerts.count()).toBe(0);
});

test('a served save is written back, and never over another past unasked', async () => {
  const { page, story, main, alerts, restart, restartOn, canon, questions, save } = await tally('server');
  await canon.keep(10);
  await restart();
  await page.reload();
  expect(questions.asked.splice(0)).toEqual(['beforeunload']);
  await canon.keep(20);
  await canon.button('Write dynasty.moisave').click();
  await textOf(main).toContain('It is written');
  expect(run(save)).toBe(run(story, '--years', '20'));

  const camp = join(story, '../camp.moisave');
  copyFileSync(save, camp);
  await restartOn(camp, '--story', story, '--years', '40');
  await textOf(main).toContain('It comes from camp.moisave');
  await canon.keep(30);
  await canon.button('Write camp.moisave').click();
  await textOf(main).toContain('It is written');
  expect([lines(run(camp)).length, questions.asked]).toEqual([30, []]);

  // The page follows the file, until it has something of its own.
  run(camp, '--years', '5', '--save', camp);
  await canon.says('Kept up to 35');
  await page.getByLabel('Years').fill('60');
  await page.getByLabel('Years').press('Enter');
  await canon.keep(38);
  await canon.download(`${save}.copy`);
  await canon.keep(40);
  await canon.settled();
  expect(await alerts.count()).toBe(0);
  const other = run(camp, '--years', '2', '--seed', 'otter', '--save', camp);
  await textOf(alerts).toContain('no longer the save that you began from');
  questions.answer = false;
  await canon.button('Write camp.moisave').click();
  await expect.poll(() => questions.asked).toEqual([expect.stringContaining('holds a past that this world does not')]);
  expect(run(camp)).toBe(other);
  questions.answer = true;
  await canon.button('Write camp.moisave').click();
  await textOf(main).toContain('It is written');
  expect(run(camp)).toBe(run(story, '--years', '40'));
});

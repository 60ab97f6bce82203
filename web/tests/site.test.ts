// What only the static site has: drafts in the browser, links, and stories of the reader's own.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { BACK_ENDS, dynasty, explore, linesOf, saying, textOf, textsOf } from './explorer';

/** As version 0.1.0 packed `old.moi` and its import, `lib/omens.moi`. */
const FIRST_LINK =
  'z.eJxVzDEKwzAMQNGrCC1qwaR7p96gB7AzOIkGgyUFR2QxuUGv1XuVkKnr5_FjRKvLIFYwYJHVmgPVMj1MWLezU9LX5rl5Ut5ZHRg6NJ6tLTf6foT1Cf0trAfd4UiKY4j4d8CAnqfKcCroQBlmE3a6-PgDCgwtiQ';

const chosen = (page: Page) => textOf(page.getByLabel('Choose a story').locator('option:checked'));

async function fromMenu(page: Page, name: string) {
  if (!(await page.getByText('Export the history').isVisible())) await page.getByText('File', { exact: true }).click();
  await page.getByRole('button', { name, exact: true }).click();
}

async function downloaded(page: Page, name: string) {
  const [file] = await Promise.all([page.waitForEvent('download'), fromMenu(page, name)]);
  const buffer = readFileSync(await file.path());
  const entries = file.suggestedFilename().endsWith('.zip')
    ? unzipSync(buffer)
    : { [file.suggestedFilename()]: buffer };
  return {
    buffer,
    texts: Object.fromEntries(Object.entries(entries).map(([name, bytes]) => [name, strFromU8(bytes)])),
  };
}

async function open(page: Page, name: string, files: Parameters<Page['setInputFiles']>[1]) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), fromMenu(page, name)]);
  await chooser.setFiles(files);
}

test.each(BACK_ENDS)('%s: the whole story and its exports are downloaded', async (backEnd) => {
  const { page, main } = await explore(backEnd);
  await textOf(main).toContain('The Dusk');
  const { texts } = await downloaded(page, 'Download the whole story');
  expect(texts).toEqual({ 'dynasty.moi': dynasty, 'words.moi': expect.stringContaining('a comet') });
  expect((await downloaded(page, 'Website')).texts['Person/1.html']).toContain('<h1>Ada</h1>');
  expect((await downloaded(page, 'GEDCOM')).texts['families.ged']).toContain('NAME Ada');
  expect((await downloaded(page, 'Gazetteer')).texts['gazetteer.md']).toMatch(/^# Dynasty\n[^]*### Ada/);
  expect((await downloaded(page, 'Linked notes')).texts['Person/Ada.md']).toContain('# Ada');
  expect(JSON.parse((await downloaded(page, 'JSON')).texts['world.json']).year).toBe(1100);
  expect((await downloaded(page, 'Graphviz')).texts['families.dot']).toContain('digraph');
  const chronicle = async () => (await downloaded(page, 'Markdown')).texts['chronicle.md'];
  expect(await chronicle()).not.toContain('hides a letter');
  await page.getByText('File', { exact: true }).click();
  await page.getByLabel('With secrets').check();
  expect(await chronicle()).toContain('hides a letter');
});

describe('wasm', () => {
  test('the links and drafts of version 0.1.0 open whole, and a draft is marked', async () => {
    const { page, host, records, link } = await explore('wasm');
    await page.goto(`${host.address}#/records?story=${FIRST_LINK}&seed=dragon&years=100`);
    await textsOf(records).toEqual(['Ōmen: a comet']);
    await chosen(page).toBe('From a link');
    await page.evaluate(
      (drafts) => Object.entries(drafts).forEach(([key, draft]) => localStorage.setItem(key, JSON.stringify(draft))),
      {
        [`moirai.draft.${FIRST_LINK.slice(-48)}`]: {
          'lib/omens.moi': { text: "table Omen { 'an owl' }", version: '' },
        },
        'moirai.draft.inn.moi': { 'inn.moi': { text: saying('My inn'), version: '' } },
      },
    );
    await page.reload();
    await textsOf(records).toEqual(['Ōmen: an owl']);
    await chosen(page).toBe('From a link (edited)');
    await link('edited').waitFor();
    await fromMenu(page, 'Discard my edits');
    await textsOf(records).toEqual(['Ōmen: a comet']);
    await page.getByLabel('Choose a story').selectOption({ label: 'inn.moi (edited)' });
    await textsOf(records).toEqual(['My inn']);
  });

  test('neither undo nor a broken draft brings in another story', async () => {
    const { page, host, main, editor, records, link, write } = await explore('wasm', 'story');
    const own = page.url();
    await write('event broken {');
    await page.goto(`${host.address}#/story?story=${FIRST_LINK}`);
    await textsOf(records).toEqual(['Ōmen: a comet']);
    await page.goto(own);
    await linesOf(editor).toBe('event broken {');
    await link('Records').click();
    await textOf(main).toContain('The story has errors');
    await textsOf(records).toEqual([]);
    await link('Story').click();
    await editor.press('ControlOrMeta+z');
    await textOf(records).toContain('Ada marries Bram');
  });

  test("two tabs keep each other's edits", async () => {
    const { page, editor, records, write } = await explore('wasm', 'story');
    await textOf(records).toContain('a comet');
    const other = await page.context().newPage();
    await other.goto(page.url().replace('file=dynasty', 'file=words'));
    await other.getByRole('textbox', { name: 'Story' }).fill("table Omen { 'an owl' }");
    await write(`import 'words.moi'\n${saying('Behold {Omen}')}`);
    await textsOf(records).toEqual(['Behold an owl']);
    await textOf(other.getByRole('complementary')).toContain('Behold an owl');
    await page.reload();
    await textsOf(records).toEqual(['Behold an owl']);
    await textOf(editor).toContain('Behold');
  });

  test('an edit that the storage refuses is told of, and kept until there is room', async () => {
    const { page, alerts, records, button, write } = await explore('wasm', 'story');
    await page.evaluate(() => {
      for (let [size, at] = [1 << 22, 0]; size; at++) {
        try {
          localStorage.setItem(`${at}`, 'x'.repeat(size));
        } catch {
          size >>= 1;
        }
      }
    });
    await write(saying('Unkept'));
    await textOf(alerts).toContain('not being kept');
    await page.getByLabel('Choose a story').selectOption('inn.moi');
    await textOf(records).toContain('An inn opens');
    await page.goBack();
    await textsOf(records).toEqual(['Unkept']);
    await page.evaluate(() => localStorage.clear());
    await button('Try again').click();
    await textsOf(alerts).toEqual([]);
    await page.reload();
    await textsOf(records).toEqual(['Unkept']);
  });

  test("an unedited example's link has only its name", async () => {
    const { page, host, button } = await explore('wasm');
    await page.goto(`${host.address}#/story?story=inn.moi`);
    await chosen(page).toBe('inn.moi');
    await button('Share').click();
    const address = await page.getByLabel('link with this story').inputValue();
    expect(address).toBe(`${host.address}#/?story=inn.moi&seed=42&years=100`);
  });

  test('a blank story is written, renamed, kept and deleted', async () => {
    const { page, editor, alerts, records, button, enter, write } = await explore('wasm');
    await fromMenu(page, 'New story');
    await chosen(page).toBe('story.moi (yours)');
    await linesOf(editor).toBe('');
    await write(saying('Mine'));
    await button('Rename').click();
    await enter('Name of the part', 'saga');
    await textsOf(page.getByRole('option', { name: 'yours' })).toEqual(['saga.moi (yours)']);
    await page.reload();
    await textsOf(records).toEqual(['Mine']);
    await fromMenu(page, 'Delete this story');
    await chosen(page).toBe('skerries.moi');
    await page.goBack();
    await textOf(alerts).toContain('no such story');
  });

  test('a story is opened from a folder, from loose files and from its own download', async () => {
    const { page, story, alerts, records } = await explore('wasm');
    const folder = join(story, '../brought');
    const [tale, omens] = [join(folder, 'tale.moi'), join(folder, 'lib/omens.moi')];
    mkdirSync(join(folder, 'lib'), { recursive: true });
    writeFileSync(tale, `\uFEFFimport 'lib/omens.moi'\r\n${saying('See {Omen}')}`);
    writeFileSync(omens, "table Omen { 'an owl' }");
    await open(page, 'Open a folder', folder);
    await textsOf(records).toEqual(['See an owl']);
    const { buffer } = await downloaded(page, 'Download the whole story');

    writeFileSync(omens, "table Omen { 'a hare' }");
    await open(page, 'Open files', [omens, tale]);
    await textsOf(records).toEqual(['See a hare']);
    await chosen(page).toBe('tale.moi 2 (yours)');
    await open(page, 'Open files', { name: 'tale.zip', mimeType: 'application/zip', buffer });
    await textsOf(records).toEqual(['See an owl']);
    await open(page, 'Open files', { name: 'a.png', mimeType: 'image/png', buffer });
    await textOf(alerts).toContain('There is no story there');
  });

  test('an engine that does not load is told of once, and tried again', async () => {
    const { page, alerts, records, button } = await explore('wasm', 'story');
    await page.route('**/*.wasm', (route) => route.abort());
    await page.reload();
    await textsOf(alerts).toEqual([expect.stringContaining('The engine did not load')]);
    await page.unroute('**/*.wasm');
    await button('Try again').click();
    await textOf(records).toContain('Ada marries Bram');
    await textsOf(alerts).toEqual([]);
  });
});

// What makes it a book: summaries, the title, no bookkeeping, and whole chapters.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BACK_ENDS, explore, textOf, textsOf } from './explorer';
import { moirai } from './hosts';

describe.each(BACK_ENDS)('%s', (backEnd) => {
  test('the world has its title, and a page opens with its summary in the year in view', async () => {
    const { page, main, link, enter, go } = await explore(backEnd, '', {}, 'coast.moi');
    await textOf(main.locator('header')).toMatch(/The Amber Coast It is the year 1100\./);
    await link('Ashmouth').click();
    const summary = main.locator('.summary');
    await textOf(summary).toBe('Ashmouth is a <i>port</i> of Amber, with 100 quays.');
    await textsOf(summary.getByRole('link')).toEqual(['Amber']);
    expect(await page.title()).toBe('Ashmouth · Entities · The Amber Coast');
    await enter('As of year', '1007');
    await textOf(summary).toContain('with 7 quays');
    await go('entity/Spy:1');
    await textOf(summary).toBe('Mordred spies for Ashmouth. secret');
  });

  test('what is internal is not listed, linked or found, until the author asks', async () => {
    const { page, main, records, link, go } = await explore(backEnd, '', {}, 'coast.moi');
    await textOf(records.first()).toBe('Ashmouth is counted on Ashmouth beads');
    await textsOf(records.first().getByRole('link')).toEqual(['Ashmouth']);
    await textOf(main).not.toContain('Abacus');
    await page.getByLabel('Find by name').fill('ashm');
    await textsOf(page.getByRole('listbox').getByRole('option')).toEqual([expect.stringContaining('100 quays')]);

    for (const view of ['entity/Port:1', 'entities']) {
      await go(view);
      await textOf(main).toMatch(/quays.* 100/);
      await textOf(main).not.toMatch(/fudge|Abacus/);
      await page.getByLabel('Show what is internal').check();
      await textOf(main).toMatch(/fudge.* 77/);
    }
    await link(/^Abacus/).click();
    await textOf(main.getByRole('table')).toContain('Ashmouth beads');
    await go('query?q=each Port $p');
    await textOf(main.getByRole('table')).toMatch(/fudge.* 77/);
  });

  test('a long chapter is read and printed whole, and leads to the next', async () => {
    const { page, main, records, link, go } = await explore(backEnd, '', {}, 'coast.moi');
    await link('Read all 1,069 records').click();
    await expect.poll(() => records.count()).toBe(1069);
    expect(await page.title()).toBe('The Dawn · Chronicle · The Amber Coast');
    await page.emulateMedia({ media: 'print' });
    expect(await page.locator('body').innerText()).toMatch(/^THE AMBER COAST[^?]*The tide of 1089 turns\s*$/);
    await page.emulateMedia({ media: 'screen' });
    await link('The Dusk →').click();
    await expect.poll(() => records.count()).toBe(132);
    await go('chapter/3');
    await textOf(main).toContain('The chronicle has 2 chapters');
  });
});

test('the exported site prints a chapter whole, shows a phone the chapters first, and passes an accessibility check', async () => {
  const { page: explorer, story } = await explore('server', '', {}, 'coast.moi');
  const out = join(story, '../site');
  execFileSync(moirai, ['export', story, '--format', 'html', '--out', out], { stdio: 'pipe' });
  const page = await explorer
    .context()
    .browser()!
    .newPage({ viewport: { width: 390, height: 800 } });
  onTestFinished(() => page.close());
  const top = async (name: string) => (await page.getByRole('heading', { name }).boundingBox())!.y;
  for (const path of ['Port/1', 'Port/index', 'Age/1', 'index', 'chronicle/1']) {
    await page.goto(pathToFileURL(join(out, `${path}.html`)).href);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate<axe.AxeResults>('axe.run()');
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect
      .soft(
        serious.map(({ id }) => id),
        path,
      )
      .toEqual([]);
    if (path === 'index') expect(await top('Chronicle')).toBeLessThan(await top('Turning points'));
  }
  const tides = async () => (await page.locator('main').innerText()).match(/The tide/g)!.length;
  expect(await tides()).toBe(499);
  await page.emulateMedia({ media: 'print' });
  expect(await tides()).toBe(1068);
});

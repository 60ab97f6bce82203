// The Tales page, and the tales on other pages.
import { describe, expect, test } from 'vitest';
import { BACK_ENDS, explore, textOf, textsOf } from './explorer';

describe.each(BACK_ENDS)('%s', (backEnd) => {
  test('a tale is told with its years, cast and places, and the open ones without secrets on request', async () => {
    const { page, main, link } = await explore(backEnd, 'tales', {}, 'feud.moi');
    const titles = () => textsOf(main.locator('article h2'));
    await titles().toEqual([expect.stringMatching(/^Ada avenges <b>Odo<\/b> 3–19/)]);
    await textOf(main.locator('article')).toMatch(/Ada slays Wulf at Ash.* Wulf killer .* Ada avenger places Ash$/i);
    expect(await main.locator('article b').count()).toBe(0);
    await textOf(main).toContain('No suicide has ended: none took the step when slay($one, $one)');
    await link('Open').click();
    await expect.poll(() => main.locator('article').count()).toBe(2);
    await page.getByLabel('Hide secrets').check();
    await titles().toEqual([expect.stringMatching(/^Wulf lies unavenged since 19/)]);
  });

  test("the chronicle and an entity's page list their tales", async () => {
    const { page, main, go } = await explore(backEnd, '', {}, 'feud.moi');
    const listed = page.getByRole('region', { name: 'Tales' }).getByRole('link');
    await textsOf(listed).toEqual(['Ada avenges <b>Odo</b>']);
    await go('entity/Person:2');
    await textsOf(listed).toEqual(['Ada avenges <b>Odo</b>', 'Wulf lies unavenged']);
    await listed.last().click();
    await textsOf(main.locator('article h2')).toEqual([expect.stringMatching(/^Wulf lies unavenged/)]);
  });

  test('a story with no tale has found ones, and a title leads to its own on a phone', async () => {
    const { page, main } = await explore(backEnd, '', { viewport: { width: 390, height: 700 } }, 'skerries.moi');
    const last = page.getByRole('region', { name: 'Tales' }).getByRole('link').nth(4);
    const tale = main.getByRole('article', { name: await last.innerText(), exact: true });
    await last.click();
    await expect.poll(async () => Math.abs((await tale.boundingBox())?.y ?? NaN)).toBeLessThan(50);
    expect(await main.locator('article').count()).toBe(10);
    await textOf(main).toMatch(/places (Aldersay|Fara|Brough|Sula|Cold Holm)/i);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});

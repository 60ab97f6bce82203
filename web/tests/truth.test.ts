// What a page says of itself is what it shows.
import type { Page, Route } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { BACK_ENDS, explore, saying, textOf, textsOf } from './explorer';

const WARS = `@period(from, to) entity Reign { prop from: number, prop to: number }
@period(from, to) entity War { prop from: number, prop to: number }
entity Ant { prop legs: number }
@start event begin {
create Reign $a: 'The reign of Ivar the Exceedingly Long Remembered' { from := 0, to := 50 }
create Reign $b: 'Tove' { from := 50 }
create War $w: 'The War' { from := 45, to := 50 }
}
@frequency(1, EveryXYear, 1) event year { record('Year {#Time.year} passes') }`;

describe.each(BACK_ENDS)('%s', (backEnd) => {
  test('"As of" shows the year that is answered for, and links and counts keep it', async () => {
    const { page, main, link, enter } = await explore(backEnd, 'entities?year=1690');
    const year = () => expect.poll(() => page.getByLabel('As of year').inputValue());
    await year().toBe('1100');
    await enter('As of year', '5');
    await year().toBe('1000');
    await page.getByLabel('As of year').fill('1005');
    await link('Person 6').waitFor();
    await link('Ada').click();
    await textOf(main).toMatch(/Partner of Bram\. Parent of Dora\..*Properties in 1005/i);
    expect(await page.title()).toBe('Ada · Entities · dynasty');
    await link('Query').click();
    await year().toBe('1005');
    await enter('As of year', '1690');
    await year().toBe('1100');
  });

  test('a period has its own years and their records, and a war is told to its end', async () => {
    const { page, main, records, link, go, write } = await explore(backEnd, 'story', {
      viewport: { width: 390, height: 800 },
    });
    await write(WARS);
    await link('Chronicle').click();
    await textOf(main.locator('.chapters h2')).toMatch(/Remembered 0–50, here 0–44 The War 45–50 Tove since 50$/);
    await link('The War').click();
    await textOf(main.locator('header')).toContain('The War 45–50');
    await textOf(records).toMatch(/^Year 45 passes.*Year 50 passes$/);

    await go('entities?type=Reign');
    const cell = page.getByRole('cell', { name: /Ivar/ });
    expect(await cell.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
    await go('statistics?type=Ant&property=legs&years=3000');
    await textOf(page.getByRole('region', { name: 'Chart' }).getByRole('figure')).toMatch(
      /Every 3 years In 3000 .* –$/,
    );
  });

  test('a value that never changed is credited to no rule', async () => {
    const { main, go } = await explore(backEnd, 'why?entity=Person:1&property=sin');
    await textOf(main).toMatch(/No rule has ever changed it.*Ada came of/i);
    await go('why?entity=Person:3&property=sin');
    await textOf(main).toMatch(/is pride secret \w+ It was the work of/i);
  });

  test("a record's tag adds to the filters, and words are found in any order", async () => {
    const { page, records } = await explore(backEnd, 'records?text=ÁDA+marries&from=1005');
    await textsOf(records).toEqual(['Ada marries Cy']);
    await page.locator('a.chip', { hasText: 'family' }).click();
    await expect.poll(() => page.url()).toMatch(/text=.*from=1005.*tag=family/);
  });

  test('a phone finds the closest name first, and former names, with their years', async () => {
    const { page, main, records, write } = await explore(backEnd, 'story', { viewport: { width: 390, height: 800 } });
    await write(`entity Person { prop alive: bool }
@start event begin {
create Person $a: 'Ada Grimsong' { alive := true }
create Person $b: 'Prince Osric' { alive := true }
create Person $c: 'Grimsong' { alive := true }
set $b.name = 'King Osric'
record('Begun')
}`);
    await textsOf(records).toEqual(['Begun']);
    const search = page.getByRole('combobox', { name: 'Find by name' });
    await search.fill('prince osric');
    await textOf(page.getByRole('listbox')).toBe('King Osric Person, born 0 also Prince Osric');
    await search.fill('grimsong');
    await search.press('Enter');
    await textOf(main.getByRole('heading', { level: 1 })).toBe('Grimsong');
  });

  test('a wide family opens with a child in view, and with whole names', async () => {
    const { page, records, go, write } = await explore(backEnd, 'story', { viewport: { width: 390, height: 800 } });
    await write(`entity Person { prop parent1: Person, prop parent2: Person }
@start event begin {
create Person $a: 'Princess Gunnhild Grimsong the Open-Handed'
repeat(2) {
create Person $b: 'Child' { parent1 := $a }
repeat(6) { create Person $c: 'Lord Bartholomew Grimsong' { parent1 := $b } }
}
record('Begun')
}`);
    await textsOf(records).toEqual(['Begun']);
    await go('family/Person:1');
    const tree = page.getByRole('application');
    await expect.poll(() => tree.getByRole('link').count()).toBe(15);
    const inView = (cards: Element[]) =>
      cards.filter((it) => it.getBoundingClientRect().left > 0 && it.getBoundingClientRect().right < innerWidth).length;
    await expect
      .poll(() => tree.getByRole('link', { name: /^(Child|Princess)/ }).evaluateAll(inView))
      .toBeGreaterThan(1);
    const cut = (names: Element[]) =>
      names.filter((it) => it.scrollHeight > it.clientHeight + 2 || it.scrollWidth > it.clientWidth).length;
    expect(await tree.locator('b').evaluateAll(cut)).toBe(0);
  });
});

describe('server', () => {
  /** Holds back the requests that fit, until they are let go. */
  async function hold(page: Page, fits: (request: { method: string }) => boolean) {
    const held: Route[] = [];
    let holding = true;
    await page.route('**/api', (route) =>
      holding && fits(route.request().postDataJSON()) ? held.push(route) : route.continue(),
    );
    return { held, release: () => ((holding = false), Promise.all(held.map((route) => route.continue()))) };
  }

  test("after a restart, an old tab never shows a new tab's world", async () => {
    const { page, host, main, link, restart } = await explore('server', 'entities?set.purse=1000');
    await textOf(main).toContain('1100');
    await restart();
    const other = await page.context().newPage();
    await other.goto(`${host.address}#/entity/Person:1`);
    await textOf(other.getByRole('main')).toContain('coin 105');
    await link('Bram').click();
    await textOf(main).toContain('coin 1000');
  });

  test('a server that has gone is told of once, and all goes on when it is back', async () => {
    const { page, host, alerts, link, restart } = await explore('server');
    await link('Bram').waitFor();
    await host.stop();
    await link('Statistics').click();
    await textsOf(alerts).toEqual([expect.stringMatching(/does not answer.*Try again/s)]);
    await restart();
    await textOf(page.getByRole('region', { name: 'Chart' })).toContain('In 1100');
    await textsOf(alerts).toEqual([]);
  });

  test('a request that breaks the engine is told of once, until it is tried again', async () => {
    const { page, main, alerts, link, button } = await explore('server', 'records');
    await link('Bram').waitFor();
    const json = { error: { code: 'internal', message: 'Moirai failed', diagnostics: [] } };
    await page.route('**/api', (route) =>
      route.request().postDataJSON().params.world ? route.fulfill({ json }) : route.continue(),
    );
    await link('Chronicle').click();
    await textOf(alerts).toBe('Moirai failed Try again');
    await page.unroute('**/api');
    await button('Try again').click();
    await textOf(main).toMatch(/The Dusk.*In 1100/);
    await textsOf(alerts).toEqual([]);
  });

  test('the seed and the params are shown as they were given, and an emptied param is the default', async () => {
    const { page, main, button, restart } = await explore('server', 'entity/Person:2');
    await textOf(main).toContain('coin 5');
    await restart('--seed', 'dragon', '--set', 'purse=70');
    await textOf(main).toContain('coin 70');
    expect(await page.getByLabel('Seed', { exact: true }).inputValue()).toBe('dragon');
    await page.getByText('Params', { exact: true }).click();
    await page.getByLabel('purse').fill('');
    await page.getByLabel('purse').press('Enter');
    await textOf(main).toContain('coin 5');
    await button('Reset').click();
    await textOf(main).toContain('coin 70');
  });

  test('nothing is read from a world while it runs on', async () => {
    const { page, main, link, button } = await explore('server');
    await textOf(main).toContain('The Dusk');
    let answer = () => {};
    const answered = new Promise<void>((resolve) => (answer = resolve));
    await page.route('**/api', async (route) => {
      const response = await route.fetch();
      if (route.request().postDataJSON().method === 'run') await answered;
      await route.fulfill({ response });
    });
    await button('Run 100 more').click();
    await button('Cancel').waitFor();
    await link('Entities').click();
    await textOf(main).toContain('Waiting for the run');
    answer();
    await textOf(main).toMatch(/Ada true 205/);
    await page.unrouteAll({ behavior: 'ignoreErrors' });
  });

  test('an old answer does not stay under a new query', async () => {
    const { page, main } = await explore('server', 'query?q=1%2B1');
    await textOf(page.getByLabel('Answer')).toBe('2');
    const { release } = await hold(page, ({ method }) => method === 'query');
    await page.getByRole('textbox', { name: 'Query' }).fill('2+2');
    await textOf(main).toContain('Not run yet');
    await page.keyboard.press('Enter');
    await textOf(page.getByLabel('Answer')).toBe('');
    await release();
    await textOf(page.getByLabel('Answer')).toBe('4');
  });

  test('Cancel before the first year leaves the years as they were', async () => {
    const { page, alerts, records, button, write } = await explore('server', 'story');
    await textOf(records).toContain('Ada');
    const { held } = await hold(page, ({ method }) => method === 'run');
    await write(saying('Later'));
    await expect.poll(() => held.length).toBe(1);
    await button('Cancel').click();
    await textOf(alerts).toContain('cancelled');
    expect(await page.getByLabel('Years', { exact: true }).inputValue()).toBe('100');
    await page.unrouteAll({ behavior: 'ignoreErrors' });
    await button('Try again').click();
    await textsOf(records).toEqual(['Later']);
  });
});

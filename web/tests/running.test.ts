// Choosing and running a world, on both back ends.
import { execFileSync } from 'node:child_process';
import type { Route } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { BACK_ENDS, explore, saying, textOf, textsOf } from './explorer';
import { moirai } from './hosts';

/** Each year is much work and keeps nothing, so a million of them outlast any test. */
const SLOW = '@frequency(1, EveryXYear, 1)\nevent toil {\n    repeat(200000) { var $x = random(9) }\n}\n';
const YEARLY = '@frequency(1, EveryXYear, 1)';
const ENDLESS = (when: string) =>
  `${when}\nevent spin {\n    repeat(1000000000) { repeat(1000000000) { var $x = random(9) } }\n}\n`;

describe.each(BACK_ENDS)('%s', (backEnd) => {
  test('a seed gives the history that the command line gives', async () => {
    const { page, story, records, enter } = await explore(backEnd, 'records?years=20');
    const printed = (seed: string) =>
      execFileSync(moirai, ['run', story, '--years', '20', '--seed', seed], { encoding: 'utf8', stdio: 'pipe' })
        .trim()
        .split('\n')
        .map((line) => line.replace(/^\d+: /, ''));
    expect(printed('42')).not.toEqual(printed('dragon'));
    await textsOf(records).toEqual(printed('42'));
    await enter('Seed', 'dragon');
    await textsOf(records).toEqual(printed('dragon'));
    await page.goBack();
    await textsOf(records).toEqual(printed('42'));
  });

  test('years and params are changed in place, and a bad param keeps the last world', async () => {
    const { page, main, button, enter } = await explore(backEnd, 'entity/Person:1');
    await textOf(main).toContain('coin 105');
    await button('Run 100 more').click();
    await textOf(main).toContain('coin 205');
    await enter('Years', '10');
    await textOf(main).toContain('coin 15');
    await page.getByText('Params', { exact: true }).click();
    const purse = page.getByLabel('purse');
    await purse.fill('50');
    await purse.press('Enter');
    await textOf(main).toContain('coin 60');
    await purse.fill('lots');
    await purse.press('Enter');
    await textOf(page.getByRole('alert')).toContain('purse');
    await textOf(main).toContain('coin 60');
    await button('Reset').click();
    await textOf(main).toContain('coin 15');
  });

  test('a long run shows its progress, and can be cancelled', async () => {
    const { page, records, button, enter, write } = await explore(backEnd, 'story?years=1');
    await write(saying('Begun') + SLOW);
    await textsOf(records).toEqual(['Begun']);
    await enter('Years', '1000000');
    await expect.poll(async () => Number(await page.getByRole('progressbar').getAttribute('value'))).toBeGreaterThan(1);
    await button('Cancel').click();
    const years = page.getByLabel('Years', { exact: true });
    await expect.poll(() => years.inputValue()).not.toBe('1000000');
    await textOf(page.getByRole('status')).toContain(
      `in ${Number(await years.inputValue()).toLocaleString('en')} years`,
    );
    await page.getByRole('progressbar').waitFor({ state: 'detached' });
  });

  test.each(['@start', YEARLY])('an endless %s gives way to the next edit', async (when) => {
    const { page, records, button, write } = await explore(backEnd, 'story');
    await write(saying('Before'));
    await textsOf(records).toEqual(['Before']);
    await write(ENDLESS(when));
    // In a worker, the limit on steps may end it before its progress shows.
    await button('Cancel')
      .or(page.getByText(/^stopped in/))
      .first()
      .waitFor();
    await write(saying('After'));
    await textsOf(records).toEqual(['After']);
  });

  test('a fault shows its place, and keeps the history before it', async () => {
    const { page, records, link, write } = await explore(backEnd, 'story');
    await write(`${saying('Begun')}@frequency(1, EveryXYear, 1)\nevent doom { assert(#Time.year < 7) }`);
    await textOf(page.getByRole('status')).toContain('stopped in 7');
    await link('Records').click();
    await textOf(page.getByRole('alert')).toMatch(/stopped in 7 .*dynasty.moi:6/);
    await textsOf(records).toEqual(['Begun']);
  });
});

test('the server gives up an endless year on Cancel, and the years before it can be read', async () => {
  const { page, records, button, enter, link, write } = await explore('server', 'story?years=3');
  await write(`${saying('Begun')}${YEARLY}\nevent late { if #Time.year = 4 { spin() } }\n${ENDLESS('')}`);
  await textsOf(records).toEqual(['Begun']);
  await enter('Years', '9');
  await button('Cancel').click();
  await page.getByRole('progressbar').waitFor({ state: 'detached' });
  await link('Records').click();
  await textOf(page.getByRole('main')).toMatch(/1 record.*Begun/);
  await expect.poll(() => page.getByLabel('Years', { exact: true }).inputValue()).toBe('3');
});

test('a world that the server has let go is made again', async () => {
  const { page, host, main, link } = await explore('server');
  await textOf(main).toContain('The Dusk');
  for (let other = 0; other < 8; other++) {
    const opened = await page.request.post(`${host.address}api`, { data: { method: 'open', params: { files: [] } } });
    expect(await opened.json()).toHaveProperty('ok');
  }
  await link('Bram').click();
  await textOf(main).toContain('Bram is mourned');
  host.stop();
  await textOf(page.getByRole('alert')).toContain('The server does not answer');
});

test("a large world's chart of an expression is sketched before it is drawn in full", async () => {
  const { page, records, go, write } = await explore('server', 'story');
  await write(`entity Ant {}\n${saying('Swarm')}@start\nevent hatch { repeat(50001) { create Ant $a } }`);
  await textsOf(records).toEqual(['Swarm']);
  const held: Route[] = [];
  await page.route('**/api', (route) => {
    const { params } = route.request().postDataJSON();
    return params.measures?.[0].query && params.points > 12 ? held.push(route) : route.continue();
  });
  await go('statistics?q=count+Ant+$a');
  await textOf(page.getByRole('region', { name: 'Chart' }).getByRole('figure')).toMatch(/In 100 .* 50,001$/);
  expect(await page.getByRole('main').getAttribute('aria-busy')).toBe('true');
  await expect.poll(() => held.length).toBe(1);
  await held[0].continue();
  await page.locator('main[aria-busy=false]').waitFor();
});

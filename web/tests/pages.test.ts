// Reading a world: every page, on both back ends.
import axe from 'axe-core';
import { describe, expect, test } from 'vitest';
import { BACK_ENDS, dynasty, explore, textOf, textsOf } from './explorer';

describe.each(BACK_ENDS)('%s', (backEnd) => {
  test('the chronicle tells each period by its turning points, as text and never as markup', async () => {
    const { page, main, records, link } = await explore(backEnd);
    await textsOf(main.locator('.chapters h2')).toEqual([
      expect.stringMatching(/^The Dawn 1000–1049/),
      expect.stringMatching(/^The Dusk since 1050/),
    ]);
    await textsOf(records).toContain('<img src=x onerror=alert(1)> is <b>laid</b>');
    await textsOf(records).not.toContain('Ada goes to market');
    expect(await main.locator('img, .prose b').count()).toBe(0);
    await textOf(page.getByRole('figure', { name: 'Population' })).toMatch(/In 1100 .* 9$/);
    await link('Read all 52 records').click();
    await expect.poll(() => records.count()).toBe(52);
    await link('Filter').click();
    await expect.poll(() => records.count()).toBe(50);
    await textOf(records).toContain('Ada goes to market');
    await page.getByRole('button', { name: 'Next' }).click();
    await expect.poll(() => records.count()).toBe(2);
  });

  test('a record is listed under its date', async () => {
    const { main } = await explore(backEnd, 'records', {}, 'oss.moi');
    await textOf(main.locator('.year').first()).toBe('1 Thaw 380');
  });

  test('records are filtered by tag, weight, years, entity and text, and Back undoes each', async () => {
    const { page, main, records, link, button, enter } = await explore(backEnd, 'records');
    const count = () => expect.poll(() => records.count());
    await count().toBe(50);
    await button('Next').click();
    await button('Next').click();
    await count().toBe(7);

    await link('family').click();
    await count().toBe(6);
    await textsOf(main.locator('.chip.secret')).toEqual(['secret']);
    await page.getByLabel('Hide secrets').check();
    await count().toBe(5);
    await page.getByLabel('Min weight').fill('2');
    await count().toBe(4);
    await page.getByLabel('Text').pressSequentially('MARRIES');
    await count().toBe(3);
    await enter('From', '1005');
    await textsOf(records).toEqual(['Ada marries Cy', 'Fay marries Gus']);
    await page.getByRole('combobox', { name: 'About' }).fill('gu');
    await page.getByRole('option', { name: 'Gus' }).click();
    await textsOf(records).toEqual(['Fay marries Gus']);
    await enter('To', '1006');
    await textOf(main).toContain('No record fits');

    for (const before of [1, 2, 3, 4, 5, 6, 7, 50]) {
      await page.goBack();
      await count().toBe(before);
    }
  });

  test('"why?" leads from a record back through its causes to the source', async () => {
    const { page, main, link } = await explore(backEnd, 'records?text=mourned');
    await link('why?').click();
    await textOf(main.getByRole('heading', { level: 1 })).toBe('Bram is mourned');
    await textsOf(main.locator('.rule')).toEqual(['mourning', 'founding', 'founding']);
    await textOf(main).toContain('alive true → false');
    await link(`dynasty.moi:${dynasty.split('\n').indexOf('trigger mourning {') + 1}`).click();
    await textOf(page.locator('.cm-activeLine')).toBe('trigger mourning {');
  });

  test('"why?" shows a rule with its values, and each read leads further back', async () => {
    const { main } = await explore(backEnd, 'why?entity=Person:1&property=coin');
    const statements = main.getByRole('list', { name: 'Statements' }).first();
    await textOf(statements).toContain('coin of Ada (Person:1) goes from 104 to 105');
    await textOf(main.getByRole('list', { name: 'What it read' })).toContain('coin 103 → 104 in 1099, by market');
    await statements.getByRole('link', { name: /coin = 104/ }).click();
    await textOf(main.getByRole('heading', { level: 1 })).toBe('The coin of Ada came to be 104');
    await textOf(statements).toContain('goes from 103 to 104');
  });

  test('a changeset lists what a firing changed and recorded', async () => {
    const { page, main, link } = await explore(backEnd, 'changesets');
    await page.getByLabel('Rule', { exact: true }).selectOption('market');
    await page.getByLabel('Order').selectOption('Newest first');
    await textOf(page.getByRole('list', { name: 'Effects' }).first()).toMatch(
      /Ada coin 104 → 105 .*Ada goes to market/,
    );
    await link('market').click();
    await textOf(main).toMatch(/A changeset of 1100 2 effects/);
  });

  test('an entity is shown in any year, beside its history', async () => {
    const { page, main, records, link, go } = await explore(backEnd, 'entities');
    await link('Ada').click();
    const properties = page.getByRole('region', { name: 'Properties' });
    const children = page.getByRole('region', { name: 'Children' }).getByRole('link');
    await textOf(properties).toMatch(/coin 105 .*partner Cy .*sin null secret/);
    await textsOf(children).toEqual(['Dora', 'Eli']);

    await page.getByRole('slider').fill('1002');
    await page.getByRole('slider').press('ArrowLeft');
    await textOf(properties).toMatch(/coin 6 partner Bram/);
    await textsOf(children).toEqual(['Dora']);
    await textsOf(records).toEqual(['Ada marries Bram', 'Ada goes to market']);
    await page.reload();
    await link(/^Changes \d/).click();
    await textOf(page.getByRole('list', { name: 'Changes' })).toMatch(/coin 5 → 6 market$/);

    await go('entity/Person:999');
    await textOf(main).toContain('Not in this world');
  });

  test('the family tree shows former partners, cousins who marry and a cycle, and pans and zooms', async () => {
    const { page, button, go } = await explore(backEnd, 'family/Person:1?down=3');
    const tree = page.getByRole('application');
    const names = async (kind: string) => (await tree.locator(`${kind} b`).allInnerTexts()).sort();
    await expect.poll(() => names('a:not(.echo)')).toEqual(['Ada', 'Bram', 'Cy', 'Dora', 'Eli', 'Fay', 'Gus', 'Hal']);
    expect(await names('a.echo')).toEqual(['Fay', 'Gus']);
    expect(await tree.locator('polyline.former').count()).toBe(1);

    const box = async () => (await tree.getByRole('link', { name: 'Ada' }).boundingBox())!;
    const before = await box();
    await page.mouse.move(before.x + 20, before.y + 20);
    await page.mouse.down();
    await page.mouse.move(before.x + 120, before.y + 20, { steps: 3 });
    await page.mouse.up();
    await expect.poll(async () => (await box()).x).toBeCloseTo(before.x + 100, 0);
    await tree.press('ArrowRight');
    await expect.poll(async () => (await box()).x).toBeCloseTo(before.x + 20, 0);
    await button('Zoom in').click();
    await expect.poll(async () => (await box()).width).toBeCloseTo(before.width * 1.25, 0);

    await tree.getByRole('link', { name: 'Dora' }).click();
    await textOf(page.getByRole('heading', { level: 1 })).toBe('Dora');
    await go('family/Person:5?up=6&down=6');
    await expect.poll(() => names('a:not(.echo)')).toEqual(['<img src=x onerror=alert(1)>', 'Hen']);
  });

  test('a query is completed, answered as of a year, sorted, and told what is wrong with it', async () => {
    const { page, main, link, button, enter, go } = await explore(backEnd, 'query');
    await page.getByRole('textbox', { name: 'Query' }).pressSequentially('each Person $p: (coi');
    await page.getByRole('option', { name: /^coin/ }).click();
    await page.keyboard.type(' > 0)');
    await button('Run').click();
    const names = main.locator('tbody td:nth-child(2)');
    await expect.poll(() => names.count()).toBe(10);
    await enter('As of year', '1005');
    await expect.poll(() => names.count()).toBe(6);
    await link('coin').click();
    await textOf(names.last()).toBe('Ada');
    await link('coin').click();
    await textOf(names.first()).toBe('Ada');

    await go('query');
    await link(/^count Person/).click();
    await textOf(page.getByLabel('Answer')).toBe('9');
    await go('query?q=count Persn $p');
    await textOf(page.getByRole('alert')).toContain('Person');
    await textOf(page.locator('.cm-lintRange-error')).toBe('Persn');
  });

  test('statistics chart a property, and any expression', async () => {
    const { page, link, enter } = await explore(backEnd, 'statistics');
    const chart = page.getByRole('region', { name: 'Chart' }).getByRole('figure');
    await link('coin').click();
    await page.getByLabel('Measure').selectOption('Highest');
    await textOf(chart).toMatch(/In 1100 .* 105$/);
    await enter('To', '1020');
    await textOf(chart).toMatch(/In 1020 .* 25$/);
    await enter('Or chart any expression', '#Time.year - 1000');
    await textOf(chart).toMatch(/In 1020 .* 20$/);
    await chart.locator('canvas').waitFor();
  });

  test('rules that never ran or never completed are flagged, with a profile and their source', async () => {
    const { page } = await explore(backEnd, 'rules');
    const row = (name: string) => page.getByRole('row', { name });
    await textOf(row('riches')).toContain('never ran');
    await textOf(row('coronation')).toContain('never completed');
    // A machine that ran the world slowly is not given a profile unasked.
    const profile = page.getByRole('button', { name: 'Run again with a profile' });
    await profile.evaluateAll((buttons) => buttons.forEach((button) => (button as HTMLElement).click()));
    await textOf(row('market')).toMatch(/^market event 100 100% [\d.]+ ms/);
    await textOf(page.getByRole('region', { name: 'Findings' })).toContain("No candidate passed name = 'Nobody'.");
    await row('coronation').getByRole('link').last().click();
    await textOf(page.locator('.cm-activeLine')).toContain("name = 'Nobody'");
  });

  test('no page is wider than a phone, or fails an accessibility check', async () => {
    const { page, main, go } = await explore(backEnd, '', { viewport: { width: 360, height: 700 } });
    const views = {
      '': 'The Dusk',
      'chapter/1': 'goes to market',
      records: 'goes to market',
      'why?record=1': 'founding',
      changesets: 'founding',
      entities: 'Hal',
      'entity/Person:6': 'laid',
      family: 'former partners',
      'query?q=each Person $p': 'Hal',
      statistics: 'In 1100',
      rules: 'never ran',
      story: 'Ada marries Bram',
    };
    for (const [view, text] of Object.entries(views)) {
      await go(view);
      await textOf(main).toContain(text);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(360);
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate<axe.AxeResults>('axe.run()');
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect
        .soft(
          serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          view,
        )
        .toEqual([]);
    }
  });

  test('the keyboard finds an entity, the theme is kept, and Back returns to the same place', async () => {
    const { page, main, records, button, link } = await explore(backEnd, 'records');
    await expect.poll(() => records.count()).toBe(50);
    await page.keyboard.press('/');
    await page.keyboard.type('dora');
    await textsOf(page.getByRole('listbox').getByRole('option')).toEqual([expect.stringContaining('Dora')]);
    await page.keyboard.press('Enter');
    await textOf(main.getByRole('heading', { level: 1 })).toBe('Dora');

    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await paper();
    await button('Switch to the dark theme').click();
    await page.reload();
    await button('Switch to the light theme').waitFor();
    expect(await paper()).not.toBe(light);

    await link('Records').click();
    await expect.poll(() => records.count()).toBe(50);
    await page.evaluate(() => new Promise((done) => (addEventListener('scroll', () => done(0)), scrollTo(0, 700))));
    await records.nth(25).getByRole('link').dispatchEvent('click');
    await textOf(main.getByRole('heading', { level: 1 })).toBe('Ada');
    await page.goBack();
    await expect.poll(() => page.evaluate(() => scrollY)).toBe(700);
  });
});

// The map, on both back ends.
import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import type { BrowserContextOptions } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { BACK_ENDS, explore, textOf, textsOf } from './explorer';

describe.each(BACK_ENDS)('%s', (backEnd) => {
  async function isle(view: string, options: BrowserContextOptions = {}) {
    const explorer = await explore(backEnd, `${view}&years=10`, options, 'isle.moi');
    const { page, main } = explorer;
    const [canvas, surface] = [main.locator('canvas'), main.getByRole('application')];
    const rested = () => page.locator('main[aria-busy=false] canvas:not([style*=transform])').waitFor();
    await rested();
    return {
      ...explorer,
      canvas,
      surface,
      rested,
      legend: main.getByRole('list', { name: 'Legend' }).getByRole('listitem'),
      heading: main.getByRole('heading', { level: 1 }),
      /** The middle and the scale that the address holds, or nothing for the whole map. */
      view: () => /at=([^&]*)/.exec(page.url())?.[1].split('_').map(Number),
      /** Where the ring around what is sought stands on the screen. */
      async ring() {
        const { x, y, width, height } = (await main.locator('.ring').boundingBox())!;
        return [x + width / 2, y + height / 2] as const;
      },
      /** How much of the painting is more red than green, as only the land of the Occident is. */
      redness: () =>
        canvas.evaluate((canvas: HTMLCanvasElement) => {
          const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
          return data.filter((red, at) => at % 4 === 0 && red > data[at + 1] + 18).length / (data.length / 4);
        }),
    };
  }

  test('the years move the borders, and the records are pinned where they happened', async () => {
    const { page, main, canvas, legend, records, redness, enter, button, ring } = await isle('map?year=1002');
    await textsOf(legend).toEqual(['Occident', 'Orient']);
    const before = await redness();
    await enter('As of year', '1003');
    await textsOf(legend).toEqual(['Orient']);
    await textsOf(records).toEqual(['Westby falls to Orient', 'The harvest is poor']);
    expect(await redness()).toBeLessThan(before / 3);
    await textsOf(main.locator('.pin')).toEqual(['1']);

    await page.getByLabel('Find on the map').fill('westby');
    await page.getByRole('option', { name: /Westby/ }).click();
    const [[x, y], pin] = [await ring(), (await main.locator('.pin:not(.sought)').boundingBox())!];
    expect(Math.hypot(pin.x + pin.width / 2 - x, pin.y + pin.height - y)).toBeLessThan(10);

    await button('Now').click();
    await page.getByLabel('Pace').selectOption('2');
    await button('Play').click();
    await textsOf(legend).toEqual(['Occident', 'Orient']);
    await page.getByLabel('Pace').selectOption('12');
    await expect.poll(() => canvas.getAttribute('data-year')).toBe('1010');
    await button('Play').waitFor();
    expect(page.url()).not.toContain('year=');
  });

  test('the coast follows the story, and comes back with the year', async () => {
    const { canvas, enter, rested } = await isle('map?year=1004&colour=-');
    async function painting(year: number) {
      await enter('As of year', `${year}`);
      await expect.poll(() => canvas.getAttribute('data-year')).toBe(`${year}`);
      await rested();
      return canvas.evaluate(async (canvas: HTMLCanvasElement) => (await document.fonts.ready, canvas.toDataURL()));
    }
    const [dry, flooded, again] = [await painting(1005), await painting(1006), await painting(1004)];
    expect([dry === flooded, dry === again]).toEqual([false, true]);
  });

  test('a click opens a town, a realm or a cell, and names stay text', async () => {
    const { page, main, heading, ring, rested, legend } = await isle('map?year=1000&entity=Town:2');
    const [x, y] = await ring();
    await page.mouse.move(x, y);
    await textOf(main.locator('.tip')).toBe('<b>Easton</b> Orient');
    await page.mouse.click(x, y);
    await textOf(heading).toBe('<b>Easton</b>');
    expect(page.url()).toContain('year=1000');

    await page.goBack();
    await rested();
    expect(await ring()).toEqual([x, y]);
    await page.mouse.click(x - 30, y + 35);
    await textOf(heading).toBe('Orient');

    await page.goBack();
    await page.getByLabel('Colour by').selectOption('biome');
    await textsOf(legend).toContain('Grassland');
    await page.mouse.click(x - 30, y + 35);
    await expect.poll(() => page.url()).toContain('entity/Land:');
  });

  test('it pans and zooms by mouse, keys and touch', async () => {
    const { page, surface, view, rested, button } = await isle('map?', { hasTouch: true });
    await surface.press('+');
    await expect.poll(view).toEqual([500, 350, expect.any(Number)]);
    const scale = view()![2];
    await surface.press('ArrowRight');
    await expect.poll(() => view()![0]).toBeCloseTo(Math.min(500 + 80 / scale, 600), 0);

    await page.mouse.move(400, 400);
    await page.mouse.wheel(0, -100);
    await expect.poll(() => view()![2]).toBeGreaterThan(scale * 1.2);
    const [x, , closer] = view()!;
    await page.mouse.down();
    await page.mouse.move(450, 400, { steps: 3 });
    await page.mouse.up();
    await expect.poll(() => view()![0]).toBeCloseTo(x - 50 / closer, 0);

    const tools = await page.context().newCDPSession(page);
    const fingers = (gap: number) => [-gap, gap].map((dx, id) => ({ x: 400 + dx, y: 400, id }));
    await tools.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: fingers(40) });
    await tools.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: fingers(80) });
    await tools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await expect.poll(() => view()![2]).toBeCloseTo(closer * 2, 1);
    await rested();
    await button('Fit').click();
    expect(page.url()).toMatch(/#\/map\?years=10(&story=|$)/);
  });

  test('a download is of the year in view, and has no secrets unless they are asked for', async () => {
    const { page, button } = await isle('map?year=1001');
    async function save(name: string, secrets = false) {
      await page.getByText('Download', { exact: true }).click();
      await page.getByRole('main').getByRole('checkbox').setChecked(secrets);
      const [file] = await Promise.all([page.waitForEvent('download'), button(name).click()]);
      return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
    }
    const { name, bytes } = await save('PNG, for a virtual tabletop');
    expect([name, bytes.toString('latin1', 1, 4), bytes.readUInt32BE(16)]).toEqual(['isle 1001.png', 'PNG', 4096]);
    // A blank picture would pack into far less.
    expect(bytes.length).toBeGreaterThan(1_000_000);
    const svg = String((await save('SVG, for print')).bytes);
    expect([svg.includes('OCCIDENT'), svg.includes('Wyrmhole')]).toEqual([true, false]);
    expect(String((await save('GeoJSON, for a GIS', true)).bytes)).toContain('Wyrmhole');
  });

  test("an entity's page shows where it is, if it is anywhere", async () => {
    const { page, main, go, link, heading, canvas } = await isle('entity/Town:1?year=1001');
    await main.locator('.ring').waitFor();
    await link('See it on the map').click();
    await expect.poll(() => page.title()).toBe('Westby · Map · isle');
    expect(await canvas.getAttribute('data-year')).toBe('1001');
    await go('entity/Realm:2?years=10');
    await main.locator('.picked').waitFor();
    await go('entity/Song:1?years=10');
    await textOf(heading).toBe('The Lay');
    expect(await canvas.count()).toBe(0);
  });

  test('it fits a phone in both themes, with nothing serious for a screen reader', async () => {
    const { page, canvas, button } = await isle('map?year=1003', { viewport: { width: 390, height: 800 } });
    const sea = () => canvas.evaluate((it: HTMLCanvasElement) => it.getContext('2d')!.getImageData(3, 3, 1, 1).data[1]);
    for (const dark of [false, true]) {
      if (dark) await button('Switch to the dark theme').click();
      await expect.poll(async () => (await sea()) < 100).toBe(dark);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate<axe.AxeResults>('axe.run()');
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    }
  });

  test('a wrong colouring says what there is, and a story with no map how to get one', async () => {
    const { page, go, alerts, legend } = await isle('map?');
    await go('map?colour=ower&years=10');
    await textOf(alerts).toMatch(/no property ower .* owner/);
    await page.getByLabel('Colour by').selectOption({ index: 0 });
    await textsOf(legend).toEqual(['Orient']);

    const other = await explore(backEnd, 'map');
    await textOf(other.main).toMatch(/^This world has no map Put @map\(4000\)/);
    const tabs = (name: string) => other.page.getByRole('navigation').getByRole('group', { name }).getByRole('link');
    await textsOf(tabs('Read')).toContain('Map');
    await textsOf(tabs('Write')).toContain('Story');
  });
});

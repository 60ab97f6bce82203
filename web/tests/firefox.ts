// Opens the explorer in a stock Firefox, over WebDriver BiDi. Playwright drives only a build of its own.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import axe from 'axe-core';
import { type Browser, type ElementHandle, launch } from 'puppeteer-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { type BackEnd, findBrowser, stage } from './hosts';

let browser: Browser;
let downloads: string;
beforeAll(async () => {
  downloads = mkdtempSync(join(tmpdir(), 'moirai-'));
  browser = await launch({
    browser: 'firefox',
    executablePath: findBrowser('FIREFOX', 'firefox', 'firefox-esr'),
    timeout: 100_000,
    extraPrefsFirefox: {
      'browser.download.folderList': 2,
      'browser.download.dir': downloads,
      'browser.download.alwaysOpenPanel': false,
    },
  });
});
afterAll(async () => {
  await browser?.close();
  rmSync(downloads, { recursive: true });
});

/** The test fails if the page throws. `name` is as for `stage`. */
export async function explore(backEnd: BackEnd, width: number, name: string, view = '') {
  const { story, addressOf, strike } = await stage(backEnd, name);
  const context = await browser.createBrowserContext();
  const faults: unknown[] = [];
  onTestFinished(async () => {
    await context.close();
    strike();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  page.on('pageerror', (error) => faults.push(error));
  page.on('dialog', (dialog) => dialog.accept());
  await page.setViewport({ width, height: 800 });
  await page.goto(addressOf(view));

  const texts = (selector: string) =>
    page.$$eval(selector, (all) => all.map((it) => (it as HTMLElement).innerText.replace(/\s+/g, ' ').trim()));
  const settled = () => page.waitForSelector('main[aria-busy=false]');

  /** Clicks the first link or button that reads so, as a mouse would. */
  async function click(text: string) {
    await settled();
    const find = (text: string) =>
      [...document.querySelectorAll<HTMLElement>('a, summary, button:enabled')].find(
        (it) => it.innerText.trim() === text && it.checkVisibility(),
      );
    const found = (await page.waitForFunction(find, {}, text)) as ElementHandle<HTMLElement>;
    await found.evaluate((it) => it.scrollIntoView({ block: 'center', inline: 'center' }));
    await found.click();
  }

  return {
    page,
    story,
    click,
    settled,
    textsOf: (selector: string) => expect.poll(() => texts(selector)),
    textOf: (selector: string) => expect.poll(async () => (await texts(selector)).join(' ')),
    /** Types over all that a field or an editor holds. */
    async type(selector: string, text: string) {
      await (await page.waitForSelector(selector))!.focus();
      const modifier = process.platform === 'darwin' ? 'Meta' : 'Control';
      await page.keyboard.down(modifier);
      await page.keyboard.press('a');
      await page.keyboard.up(modifier);
      await page.keyboard.type(text);
    },
    async download(button: string, name: string) {
      await click(button);
      const path = join(downloads, name);
      // An empty file holds the name while a part file grows.
      const isWhole = (all: string[]) => all.join() === name && readFileSync(path).length > 0;
      await expect.poll(() => isWhole(readdirSync(downloads))).toBe(true);
      const bytes = readFileSync(path);
      rmSync(path);
      return bytes;
    },
    /** The page is no wider than the window, and an accessibility check finds nothing serious. */
    async isSound() {
      await settled();
      const fits = () => document.documentElement.scrollWidth <= document.documentElement.clientWidth;
      expect(await page.evaluate(fits), page.url()).toBe(true);
      await page.evaluate(axe.source);
      const { violations } = JSON.parse(`${await page.evaluate('axe.run().then(JSON.stringify)')}`) as axe.AxeResults;
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    },
  };
}

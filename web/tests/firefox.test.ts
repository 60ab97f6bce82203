// The main flows in Firefox, on both back ends, on a desk and on a phone.
import { readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { explore } from './firefox';
import { BACK_ENDS } from './hosts';

const RECORDS = '[aria-label=Records] .prose';

describe.each(BACK_ENDS.flatMap((backEnd) => [1280, 390].map((width) => ({ backEnd, width }))))(
  '$backEnd at $width px',
  ({ backEnd, width }) => {
    test('a reader goes from the chronicle to a life, a family and a cause, and takes a handout', async () => {
      const { page, click, type, textOf, textsOf, download, isSound } = await explore(backEnd, width, 'dynasty.moi');
      await textOf('.chapters h2').toMatch(/^The Dawn 1000–1049 The Dusk/);
      await isSound();
      await click('Read all 52 records');
      await textsOf(RECORDS).toHaveLength(52);
      await isSound();

      await type('[aria-label="Find by name"]', 'dora\n');
      await textOf('main header').toMatch(/Dora born 1000, living Child of Ada and Bram\./i);
      await isSound();
      await click('Bram');
      await textsOf(RECORDS).toEqual(['Ada marries Bram', 'Bram is mourned']);
      await click('why?');
      await textOf('main').toContain('founding');
      await isSound();
      await page.evaluate(() => history.back());
      await textOf('h1').toBe('Bram');
      await page.click('main header .button');
      await textOf('[role=application]').toMatch(/Fay/);
      await isSound();
      await click('Statistics');
      await page.waitForSelector('figure canvas');
      await isSound();

      await click('File');
      expect(String(await download('Gazetteer', 'gazetteer.md'))).toContain('### Ada');
      await click('File');
      expect(strFromU8(unzipSync(await download('Website', 'dynasty html.zip'))['Person/1.html'])).toContain('Ada');
    });

    test('an author types a story, asks about it, keeps its past and edits its future', async () => {
      const explorer = await explore(backEnd, width, 'dynasty.moi', 'story?years=4');
      const { page, story, click, type, textOf, textsOf, download, isSound } = explorer;
      const tale = (word: string) => `@frequency(1, EveryXYear, 1)\nevent day {\nrecord('${word} {#Time.year}')\n}`;
      async function write(word: string) {
        await type('.cm-content', tale(word));
        await textOf(RECORDS).toContain(`${word} 4`);
        if (backEnd === 'wasm') return;
        await click('Save');
        await expect.poll(() => readFileSync(story, 'utf8')).toBe(tale(word).replace('record', '    record'));
      }
      await textOf(RECORDS).toContain('Ada');
      await write('Rain');
      await isSound();
      await click('Query');
      await type('.cm-content', '#Time.year\n');
      await textOf('[aria-label=Answer]').toBe('4');

      await click('Canon');
      await type('[aria-label=Keep] input', '2');
      await click('Keep');
      await textOf('main header').toContain('Kept up to 2');
      await click('Story');
      await write('Snow');
      await click('Canon');
      await page.reload();
      await textsOf(RECORDS).toEqual(['Rain 1', 'Rain 2', 'Snow 3', 'Snow 4']);
      await isSound();
      expect(String(await download('Download save', 'dynasty.moisave'))).toMatch(/^moirai-save 2 /);
    });

    test('a game master plays the map, and downloads it', async () => {
      const explorer = await explore(backEnd, width, 'isle.moi', 'map?year=1000&years=10');
      const { page, click, textsOf, download, isSound } = explorer;
      const legend = () => textsOf('[aria-label=Legend] li');
      const painting = () => page.$eval('canvas', (canvas) => canvas.toDataURL());
      await legend().toEqual(['Occident', 'Orient']);
      await page.waitForSelector('canvas[data-year="1000"]');
      await isSound();
      const before = await painting();
      await click('Play');
      await page.waitForSelector('canvas[data-year="1010"]');
      await legend().toEqual(['Orient']);
      expect((await painting()) === before).toBe(false);
      await page.focus('[role=application]');
      await page.keyboard.press('+');
      await expect.poll(() => page.evaluate(() => location.hash)).toContain('at=');

      await click('Download');
      const png = await download('PNG, for a virtual tabletop', 'isle 1010.png');
      // A blank picture would pack into far less.
      expect([png.readUInt32BE(16), png.length > 1_000_000]).toEqual([4096, true]);
    });
  },
);

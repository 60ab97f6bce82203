// Times each page on two long histories, from a change of address until its answer has been drawn, and the map's slider.
// It sets no bound.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { pack } from '../src/backend/link';
import { hostSite, launch, serve } from './hosts';

const read = (name: string) => readFileSync(join(import.meta.dirname, `../../benches/worlds/${name}.moi`), 'utf8');
const WORLDS = [
  { name: 'valley', text: read('valley'), years: 10_000, past: 10_090 },
  {
    name: 'continent',
    text: read('continent').replace(/(towns\(\): number \{\s+)100/, '$11000'),
    years: 100,
    past: 1090,
  },
];

/** No view of one round asks what one of another does, so that no answer comes from memory. */
function views(round: number, past: number) {
  const [person, year] = [`Person:${20_000 + round}`, past - 5 * round];
  return [
    `records?text=${['born', 'dies', 'mourns', 'holt'][round]}`,
    `records?weight=${2 - round / 10}&secrets=no`,
    `why?record=${200_000 + round}`,
    `changesets?to=${year}&order=down`,
    `entities?type=Person&sort=${['partner', 'name', 'birthdate', 'parent1'][round]}`,
    `family/${person}`,
    `entity/${person}`,
    `entity/${person}?year=${year}`,
    `query?q=each+Person+$p:+(alive)&year=${year - 1}`,
    `statistics?type=Person&property=stage&to=${year}`,
    '?',
  ];
}

/** Runs in the page. */
async function visit(hash: string) {
  const frame = () => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  const begun = performance.now();
  await new Promise((changed) => (addEventListener('hashchange', changed, { once: true }), (location.hash = hash)));
  do await frame();
  while (document.querySelector('main')!.ariaBusy === 'true');
  return performance.now() - begun;
}

/** Runs in the page: moves the map's slider, and waits for the pixels. */
async function slide(year: number) {
  const [slider, canvas] = [
    document.querySelector<HTMLInputElement>('[type=range]')!,
    document.querySelector('canvas')!,
  ];
  const begun = performance.now();
  const painted = new Promise((done) => new MutationObserver(done).observe(canvas, { attributeFilter: ['data-year'] }));
  slider.value = `${year}`;
  slider.dispatchEvent(new Event('input', { bubbles: true }));
  await painted;
  (await createImageBitmap(canvas, 0, 0, 1, 1)).close();
  return performance.now() - begun;
}

/** A page, and the part of an address that names the world. */
async function open(backEnd: string, name: string, text: string, years: number) {
  const folder = mkdtempSync(join(tmpdir(), 'moirai-'));
  const file = `${name}.moi`;
  writeFileSync(join(folder, file), text);
  const [browser, host] = [await launch(), await (backEnd === 'server' ? serve(join(folder, file)) : hostSite())];
  onTestFinished(async () => {
    await browser.close();
    host.stop();
    rmSync(folder, { recursive: true });
  });
  const world = `years=${years}${backEnd === 'wasm' ? `&story=${await pack([{ name: file, text }])}` : ''}`;
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await page.goto(`${host.address}#/?${world}`);
  await page.locator('main[aria-busy=false] .prose').first().waitFor({ timeout: 0 });

  const tools = await page.context().newCDPSession(page);
  await tools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async () =>
    1000 * (await tools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')!.value;
  return { page, world, busy };
}

describe.each(['server', 'wasm'])('%s', (backEnd) => {
  test.each([10_000, 100_000])('a map of %i cells', async (cells) => {
    const marches = readFileSync(join(import.meta.dirname, '../../stories/marches.moi'), 'utf8');
    const { page, world, busy } = await open(backEnd, 'marches', marches.replace(/(cells = )\d+/, `$1${cells}`), 300);
    await page.evaluate(visit, `#/map?year=299&${world}`);
    await page.locator('main[aria-busy=false] canvas').waitFor({ timeout: 0 });
    const [times, before] = [[] as number[], await busy()];
    for (let step = 1; step <= 41; step++) times.push(await page.evaluate(slide, 100 + ((step * 73) % 199)));
    const figures = [Math.min(...times), times.sort((a, b) => a - b)[20], ((await busy()) - before) / times.length];
    expect(await page.getByRole('alert').allInnerTexts()).toEqual([]);
    const head = `${backEnd}, ${cells} cells: ms for a move of the slider, the least, the median, and the page's own`;
    console.log([head, ...figures.map((it) => it.toFixed(0))].join('  '));
  });

  test.each(WORLDS)('$name', async ({ name, text, years, past }) => {
    const { page, world, busy } = await open(backEnd, name, text, years);
    const times = views(0, past).map(() => ({ whole: [] as number[], own: [] as number[] }));
    for (const round of [0, 1, 2, 3]) {
      for (const [at, view] of views(round, past).entries()) {
        const before = await busy();
        times[at].whole.push(await page.evaluate(visit, `#/${view}${view.includes('?') ? '&' : '?'}${world}`));
        times[at].own.push((await busy()) - before);
        expect(await page.getByRole('alert').allInnerTexts(), view).toEqual([]);
      }
    }
    // The first round builds the indexes.
    const median = (all: number[]) => all.slice(1).sort((a, b) => a - b)[1];
    const line = (view: string, at: number) => {
      const { whole, own } = times[at];
      return [whole[0], median(whole), median(own)].map((it) => it.toFixed(0).padStart(6)).join('') + `  ${view}`;
    };
    const head = `${backEnd}, ${name}: ms at first, the median of three later, and the page's processor time in that`;
    console.log([head, ...views(1, past).map(line)].join('\n'));
  });
});

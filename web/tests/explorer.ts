// Opens the explorer on one of the tests' own stories, with either back end.
import type { Browser, BrowserContextOptions, Locator } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { type BackEnd, launch, serve, stage, storyOf } from './hosts';

export { BACK_ENDS } from './hosts';

export const dynasty = storyOf('dynasty.moi').text;

let browser: Browser;
beforeAll(async () => void (browser = await launch()));
afterAll(() => browser?.close());

/** Waits for an element's text to be as expected. */
export const textOf = (locator: Locator) =>
  expect.poll(async () => (await locator.allInnerTexts()).join('\n').replace(/\s+/g, ' ').trim());

/** Waits for the texts of several elements to be as expected. */
export const textsOf = (locator: Locator) => expect.poll(() => locator.allInnerTexts());

/** The test fails if the page throws, opens an alert, or asks anything of another host. `name` is as for `stage`. */
export async function explore(backEnd: BackEnd, view = '', options: BrowserContextOptions = {}, name = 'dynasty.moi') {
  const { host, story, addressOf, strike } = await stage(backEnd, name);
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  context.setDefaultTimeout(60_000);

  const faults: string[] = [];
  await context.route(
    (url) => !url.href.startsWith(host.address),
    (route) => (faults.push(`asked for ${route.request().url()}`), route.abort()),
  );
  context.on('weberror', (error) => faults.push(String(error.error())));
  context.on('console', (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()));
  const questions = { asked: [] as string[], answer: true };
  context.on('dialog', (dialog) => {
    if (dialog.type() === 'alert') faults.push('opened an alert');
    questions.asked.push(dialog.message() || dialog.type());
    return questions.answer ? dialog.accept() : dialog.dismiss();
  });
  onTestFinished(async () => {
    await context.close();
    strike();
    expect(faults).toEqual([]);
  });

  const page = await context.newPage();
  const go = (view: string) => page.goto(addressOf(view));
  await go(view);

  async function restartOn(file: string, ...options: string[]) {
    await host.stop();
    host.stop = (await serve(file, options, new URL(host.address).port)).stop;
  }

  const editor = page.getByRole('textbox', { name: 'Story' });
  return {
    page,
    host,
    story,
    go,
    editor,
    questions,
    /** Starts the server again at the same address, once it has stopped. */
    restart: (...options: string[]) => restartOn(story, ...options),
    restartOn,
    alerts: page.getByRole('alert'),
    main: page.getByRole('main'),
    records: page.getByRole('list', { name: 'Records' }).locator('.prose'),
    link: (name: string | RegExp) => page.getByRole('link', { name, exact: true }).first(),
    button: (name: string) => page.getByRole('button', { name, exact: true }),
    /** Fills in a field, and presses Enter. */
    async enter(label: string, text: string) {
      const field = page.getByLabel(label, { exact: true });
      await field.fill(text);
      await field.press('Enter');
    },
    /** Replaces the story's text, as a paste would. */
    async write(text: string) {
      await editor.press('ControlOrMeta+a');
      await page.keyboard.insertText(text);
    },
  };
}

/** The text in an editor, line by line. */
export const linesOf = (editor: Locator) =>
  expect.poll(async () => (await editor.locator('.cm-line').allTextContents()).join('\n'));

/** A story whose one record is that text. */
export const saying = (text: string) => `@start\nevent only {\n    record('${text}')\n}\n`;

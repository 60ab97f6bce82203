// Writing a story: the editor on both back ends, then what each has of its own.
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BACK_ENDS, dynasty, explore, saying, textOf, textsOf } from './explorer';

describe.each(BACK_ENDS)('%s', (backEnd) => {
  test('the world follows the typing, and a broken edit keeps the last good one', async () => {
    const { page, main, editor, records, link, write } = await explore(backEnd, 'story');
    await write(saying('First'));
    await textsOf(records).toEqual(['First']);
    const colour = (text: string) =>
      editor.getByText(text, { exact: true }).evaluate((word) => getComputedStyle(word).color);
    expect(await colour('event')).not.toBe(await colour("'First'"));

    await write(saying('Second').replace('record', 'recrod'));
    await textOf(page.locator('.cm-lintRange-error')).toBe('recrod');
    await textOf(page.getByRole('list', { name: 'Problems' })).toContain('dynasty.moi:3');
    await textOf(page.getByRole('status')).toContain('last good world');
    await link('Chronicle').click();
    await textOf(page.getByRole('alert')).toContain('The story has errors');
    await textsOf(records).toEqual(['First']);

    await link('Story').click();
    await write('');
    await textOf(main).toContain('Nothing is recorded yet');
  });

  test('the editor completes and formats', async () => {
    const { page, editor, button, write } = await explore(backEnd, 'story');
    await write('entity Town { prop size: number }\n@start\nevent e {\ncreate Town $t\nset $t');
    await page.keyboard.type('.s');
    await page.getByRole('option', { name: /^size/ }).click();
    await page.keyboard.insertText('=1\n}');
    await button('Format').click();
    await textOf(editor).toContain('set $t.size = 1');
  });

  test('an import is edited in a tab of its own', async () => {
    const { page, records, link, button, write } = await explore(backEnd, 'story');
    await link('words.moi').click();
    await textOf(page.locator('.cm-content')).toContain('table Omen');
    await write("table Omen { 'an owl' }");
    await textOf(records).toContain('The omen is an owl');
    await button('Revert').click();
    await textOf(records).toContain('The omen is a comet');
  });
});

describe('server', () => {
  test('the page follows the file, and saves to it only when asked', async () => {
    const { story, editor, records, button, write } = await explore('server', 'story');
    await textOf(records).toContain('Ada marries Bram');
    writeFileSync(story, saying('Outside'));
    await textsOf(records).toEqual(['Outside']);
    await textOf(editor).toContain('Outside');

    await write(saying('Inside'));
    await textsOf(records).toEqual(['Inside']);
    expect(readFileSync(story, 'utf8')).toBe(saying('Outside'));
    await editor.press('ControlOrMeta+s');
    await expect.poll(() => readFileSync(story, 'utf8')).toBe(saying('Inside'));
    await write(saying('Again'));
    await button('Save').click();
    await expect.poll(() => readFileSync(story, 'utf8')).toBe(saying('Again'));
  });

  test('a change made outside is never overwritten, even before the page has heard of it', async () => {
    const { page, story, editor, records, button, write } = await explore('server', 'story');
    await write(saying('Mine'));
    await textsOf(records).toEqual(['Mine']);
    await page.route('**/api', (route) => {
      if (route.request().postDataJSON().method === 'save') writeFileSync(story, saying('Theirs'));
      return route.continue();
    });
    await button('Save').click();
    await textOf(page.getByRole('alert')).toContain('has changed on disk');
    expect(await button('Save').isDisabled()).toBe(true);
    expect(readFileSync(story, 'utf8')).toBe(saying('Theirs'));
    await textOf(editor).toContain('Mine');
    await button('Load the file from disk').click();
    await textsOf(records).toEqual(['Theirs']);
  });
});

describe('wasm', () => {
  test('every example loads and runs', async () => {
    const { page, host, main } = await explore('wasm');
    await page.goto(host.address);
    const picker = page.getByLabel('Choose a story');
    await expect.poll(() => picker.inputValue()).toMatch(/\.moi$/);
    const examples = await picker.getByRole('option').allInnerTexts();
    expect(examples.length).toBeGreaterThan(0);
    const [heading, titles] = [main.getByRole('heading', { level: 1 }), new Set<string>()];
    await picker.selectOption(examples[0]);
    await page.reload();
    for (const example of examples) {
      await picker.selectOption(example);
      // Each has a title of its own.
      await textOf(heading).toSatisfy((title: string) => title !== '' && !titles.has(title));
      titles.add(await heading.innerText());
      expect(await page.getByRole('alert').allInnerTexts(), example).toEqual([]);
    }
  });

  test('a draft survives a reload, and a link carries the story and the seed', async () => {
    const { page, records, button, enter, write } = await explore('wasm', 'story');
    await enter('Seed', 'dragon');
    await write(dynasty.replace('The omen is', 'Ōmen:'));
    await textOf(records).toContain('Ōmen: a comet');
    await page.reload();
    await textOf(records).toContain('Ōmen: a comet');
    const omen = await records.filter({ hasText: 'Ōmen' }).innerText();

    await button('Share').click();
    const address = await page.getByLabel('link with this story').inputValue();
    const stranger = await page.context().browser()!.newPage();
    await stranger.goto(address);
    await stranger.getByRole('link', { name: 'Records', exact: true }).click({ timeout: 60_000 });
    await textOf(stranger.getByRole('main')).toContain(omen);
    await stranger.goto(address.slice(0, address.indexOf('story=') + 60));
    await textOf(stranger.getByRole('alert')).toContain('cut short');
    await stranger.close();
  });
});

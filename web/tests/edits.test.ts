// Typing, and that no edit is lost.
import { chmodSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BACK_ENDS, dynasty, explore, linesOf, saying, textOf, textsOf } from './explorer';

describe.each(BACK_ENDS)('%s', (backEnd) => {
  test('what is typed is what is written, with its blocks indented', async () => {
    const { page, editor, records, write } = await explore(backEnd, 'story');
    const wanted =
      "@start\nevent opening {\n    if true {\n        record('It {if true { 'opens' } else { 'shuts' }}')\n    }\n}";
    await write(' ');
    await editor.press('Backspace');
    for (const line of wanted.split('\n')) {
      await page.keyboard.type(line.trim(), { delay: 20 });
      if (line === '@start') await page.getByRole('option', { name: /start/ }).waitFor();
      await page.keyboard.press('Enter');
    }
    await linesOf(editor).toBe(`${wanted}\n`);
    await textsOf(records).toEqual(['It opens']);

    await page.keyboard.type('@sta');
    await page.getByRole('option', { name: /start/ }).waitFor();
    await page.keyboard.press('Tab');
    await linesOf(editor).toBe(`${wanted}\n@start`);
  });

  test('Enter runs a query, unless a completion was asked for', async () => {
    const { page } = await explore(backEnd, 'query');
    const box = page.getByRole('textbox', { name: 'Query' });
    await box.pressSequentially('#Time.year');
    await page.getByRole('option', { name: /^year/ }).waitFor();
    await box.press('Enter');
    await textOf(page.getByLabel('Answer')).toBe('1100');
    await box.fill('#Time.y');
    await box.press('Escape');
    await box.press('Control+Space');
    await page.getByRole('option', { name: /^year/ }).waitFor();
    await box.press('Enter');
    await linesOf(box).toBe('#Time.year');
  });

  test('the file, the place and the undo history outlive a visit to another page', async () => {
    const { page, editor, records, link, write } = await explore(backEnd, 'story');
    await link('words.moi').click();
    await textOf(editor).toContain('table Omen');
    await write(`${'// A line.\n'.repeat(300)}table Omen { 'an owl' }`);
    await textOf(records).toContain('an owl');
    await link('Records').click();
    await editor.waitFor({ state: 'detached' });
    await link('Story').click();
    await textOf(page.locator('.cm-activeLine')).toBe("table Omen { 'an owl' }");
    await expect.poll(() => page.locator('.cm-scroller').evaluate((it) => it.scrollTop)).toBeGreaterThan(1000);
    await editor.press('ControlOrMeta+z');
    await textOf(records).toContain('a comet');
  });

  test('a part is added and renamed, and the imports follow', async () => {
    const { page, editor, alerts, records, link, button, enter, write } = await explore(backEnd, 'story');
    await button('Add a part').click();
    await enter('Name of the part', '../out');
    await textOf(alerts).toContain('Name a part with');
    await enter('Name of the part', 'Words');
    await textOf(alerts).toContain('already');
    await enter('Name of the part', 'more');
    await linesOf(editor).toBe('');
    await write(saying('From a part'));
    await textOf(records).toContain('From a part');
    await button('Rename').click();
    await enter('Name of the part', 'lib/extra');
    await textOf(page.getByRole('navigation', { name: 'Files' })).toMatch(/words.moi lib\/extra.moi( new)?$/);
    await textOf(editor).toContain('From a part');
    await link(/^dynasty.moi/).click();
    await linesOf(editor).toContain("import 'words.moi'\nimport 'lib/extra.moi'\n");
    await textOf(page.getByRole('status')).toContain('live');
  });
});

describe('server', () => {
  test('undo never reaches back across a change from disk', async () => {
    const { page, story, editor, alerts, records, link, button, write } = await explore('server', 'story');
    const undone = async (text: string) => {
      await linesOf(editor).toBe(text);
      await editor.press('ControlOrMeta+z');
      await linesOf(editor).toBe(text);
      expect(await button('Save').isDisabled()).toBe(true);
    };
    await write(saying('Mine'));
    await button('Save').click();
    await expect.poll(() => readFileSync(story, 'utf8')).toBe(saying('Mine'));
    writeFileSync(story, saying('Theirs'));
    await undone(saying('Theirs'));

    await write(saying('Mine again'));
    writeFileSync(story, saying('Theirs again'));
    await textOf(alerts).toContain('changed on disk');
    await button('Load the file from disk').click();
    await undone(saying('Theirs again'));

    await link('Records').click();
    writeFileSync(story, saying('While away'));
    await textsOf(records).toEqual(['While away']);
    await page.goBack();
    await undone(saying('While away'));
  });

  test('Save writes every part, and makes a new one', async () => {
    const { story, editor, link, button, enter, write } = await explore('server', 'story');
    const read = (name: string) =>
      expect.poll(() => existsSync(join(story, '..', name)) && readFileSync(join(story, '..', name), 'utf8'));
    await link('words.moi').click();
    await textOf(editor).toContain('table Omen');
    await write("table Omen { 'an owl' }");
    await button('Add a part').click();
    await enter('Name of the part', 'lib/more');
    await linesOf(editor).toBe('');
    await write(saying('More'));
    await button('Save').click();
    await read('words.moi').toBe("table Omen { 'an owl' }");
    await read('lib/more.moi').toBe(saying('More'));
    await read('dynasty.moi').toContain("import 'lib/more.moi'");
    await link('lib/more.moi').waitFor();
    await linesOf(editor).toBe(saying('More'));
  });

  test('a save that fails says why, and is tried again', async () => {
    const { story, alerts, button, write } = await explore('server', 'story');
    chmodSync(story, 0o444);
    await write(saying('Mine'));
    await button('Save').click();
    await textOf(alerts).toMatch(/not saved: it is read-only Try again$/);
    chmodSync(story, 0o644);
    await button('Try again').click();
    await expect.poll(() => readFileSync(story, 'utf8')).toBe(saying('Mine'));
    await textsOf(alerts).toEqual([]);
  });

  test('an unsaved part stays when it is renamed on disk', async () => {
    const { story, editor, alerts, link, button, write } = await explore('server', 'story');
    await link('words.moi').click();
    await textOf(editor).toContain('table Omen');
    await write("table Omen { 'an owl' }");
    renameSync(join(story, '../words.moi'), join(story, '../omens.moi'));
    writeFileSync(story, dynasty.replace('words.moi', 'omens.moi'));
    await link('omens.moi').waitFor();
    await textOf(alerts).toContain('words.moi has left the story');
    await textOf(editor).toContain('an owl');
    await button('Discard my edit').click();
    await textsOf(alerts).toEqual([]);
  });
});

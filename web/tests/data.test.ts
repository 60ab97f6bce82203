// Data files, as parts of a story.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { readStories } from '../src/lib/files';
import { storiesAmong } from '../src/lib/imports';
import { explore, textOf, textsOf } from './explorer';

const STORY = `import 'towns.csv' as Town
entity Town { prop size: number }
@start
event census { each Town $t by size limit 1 { record('{$t} is the largest') } }
`;

const chosen = (name: string, bytes: BlobPart) => Object.assign(new File([bytes], name), { webkitRelativePath: '' });

test('a story is opened with the data files that it imports, and no others', async () => {
  const files = {
    'a/tale.moi': STORY,
    'a/towns.csv': 'name\r\nevent hall',
    'a/notes.txt': 'event ',
    'b/towns.csv': '',
  };
  const zip = zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
  const found = await readStories([chosen('all.zip', zip as Uint8Array<ArrayBuffer>)]);
  expect(found.slice(1)).toEqual([{ name: 'a/towns.csv', text: 'name\nevent hall' }]);
  expect(storiesAmong(found)).toEqual(['a/tale.moi']);
  const apart = await readStories([
    chosen('towns.csv', 'name'),
    chosen('tale.moi', STORY.replace('towns', 'data/towns')),
  ]);
  expect(apart.map(({ name }) => name)).toEqual(['tale.moi', 'towns.csv']);
});

test('a sheet is followed on disk, edited as plain text and saved', async () => {
  const { page, story, editor, records, link, button, write } = await explore('server', 'story');
  const sheet = join(dirname(story), 'towns.csv');
  writeFileSync(sheet, 'name,size\r\nAsh,1\r\n');
  writeFileSync(story, STORY);
  await textsOf(records).toEqual(['Ash is the largest']);
  writeFileSync(sheet, 'name,size\r\nAsh,1\r\nElm,2\r\n');
  await textsOf(records).toEqual(['Elm is the largest']);
  await link('towns.csv').click();
  await textOf(editor).toContain('Elm,2');
  expect(await button('Format').count()).toBe(0);
  await write('name,size\nOak,many');
  await textOf(page.locator('.cm-lintRange-error')).toBe('many');
  await write('name,size\nOak,3');
  await textsOf(records).toEqual(['Oak is the largest']);
  await button('Save').click();
  await expect.poll(() => readFileSync(sheet, 'utf8')).toBe('name,size\r\nOak,3');
});

// Files to and from the reader's own machine. The code for zip files is fetched when first wanted.
import type { Draft } from '../api/types';
import { baseName, imports, isData } from './imports';

const MOST_BYTES = 8 << 20;

export function download(name: string, contents: BlobPart) {
  const href = URL.createObjectURL(new Blob([contents], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export type Choice = { accept?: string; multiple?: boolean; webkitdirectory?: boolean };

/** Opens the browser's dialog for choosing files. */
export function choose(options: Choice, onchosen: (files: File[]) => void) {
  const input = Object.assign(document.createElement('input'), { type: 'file' }, options);
  input.onchange = () => input.files?.length && onchosen([...input.files]);
  input.click();
}

/** One file as it is, and several as a zip file of that title. */
export async function downloadAll(title: string, files: Draft[]) {
  if (files.length === 1) return download(baseName(files[0].name), files[0].text);
  const { strToU8, zipSync } = await import('./zip');
  // A link may name its files anything, and no name may lead out of the folder that they are unpacked in.
  const path = (name: string) => name.split(/[\\/:]/).filter((part) => !/^\.*$/.test(part));
  const zip = zipSync(Object.fromEntries(files.map(({ name, text }) => [path(name).join('/'), strToU8(text)])));
  download(`${title}.zip`, zip as Uint8Array<ArrayBuffer>);
}

function decode(name: string, bytes: Uint8Array) {
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.slice(0, 2).join()] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replaceAll('\r\n', '\n');
  } catch {
    throw new Error(`${name} is not text in UTF-8. Save it as that, and open it again.`);
  }
}

/** The wanted files among some that were chosen, or in the zip files among them. */
async function read(chosen: File[], wanted: (name: string, bytes: number) => boolean): Promise<Draft[]> {
  const found: [string, Uint8Array][] = [];
  for (const file of chosen) {
    const bytes = async () => new Uint8Array(await file.arrayBuffer());
    const name = file.webkitRelativePath.replace(/^[^/]*\//, '') || file.name;
    if (wanted(name, file.size)) found.push([name, await bytes()]);
    else if (name.endsWith('.zip') && !file.webkitRelativePath) {
      const { unzipSync } = await import('./zip');
      found.push(...Object.entries(unzipSync(await bytes(), { filter: (it) => wanted(it.name, it.originalSize) })));
    }
  }
  return found.map(([name, bytes]) => ({ name, text: decode(name, bytes) })).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The `.moi` files among those, and then the data files that they import. It throws if there are none. */
export async function readStories(chosen: File[]): Promise<Draft[]> {
  let size = 0;
  const fits = (bytes: number) => {
    if ((size += bytes) > MOST_BYTES) throw new Error(`A story has at most ${MOST_BYTES >> 20} MB.`);
    return true;
  };
  const isStory = (name: string) => name.endsWith('.moi') && !baseName(name).startsWith('.');
  const stories = await read(chosen, (name, bytes) => isStory(name) && fits(bytes));
  if (!stories.length)
    throw new Error('There is no story there. Choose `.moi` files, or a folder or zip file of them.');
  // A file that is chosen by itself comes with no folder.
  const data = new Set(
    stories
      .flatMap(imports)
      .filter(isData)
      .flatMap((name) => [name, baseName(name)]),
  );
  return [...stories, ...(await read(chosen, (name, bytes) => data.has(name) && fits(bytes)))];
}

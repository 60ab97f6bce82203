// How a story's files refer to each other.
import type { Draft } from '../api/types';

const IMPORT = /^([ \t]*import\s+)(['"])(.+?)\2/gm;

export const baseName = (name: string) => name.replace(/^.*[\\/]/, '');

/** Whether a file holds rows or a list of words, and no definitions. */
export const isData = (name: string) => /\.(csv|tsv|txt|geojson|json)$/i.test(name);

/** With its last separator. */
export const folderOf = (name: string) => name.slice(0, name.length - baseName(name).length);

/** Files as they are named from the deepest folder that holds them all. */
export function fromSharedFolder(files: Draft[]): Draft[] {
  let shared = folderOf(files[0].name);
  while (!files.every(({ name }) => name.startsWith(shared))) shared = folderOf(shared.slice(0, -1));
  return files.map(({ name, text }) => ({ name: name.slice(shared.length), text }));
}

/** The file that a path means in another. */
function resolve(importer: string, path: string) {
  let name = folderOf(importer);
  for (const part of path.split('/')) {
    if (part === '..') name = folderOf(name.slice(0, -1));
    else if (part && part !== '.') name += `${part}/`;
  }
  return name.slice(0, -1);
}

/** The path by which one file imports another. */
function relative(importer: string, name: string) {
  let [folder, up] = [folderOf(importer), ''];
  while (!name.startsWith(folder)) [folder, up] = [folderOf(folder.slice(0, -1)), `${up}../`];
  return up + name.slice(folder.length);
}

export const imports = ({ name, text }: Draft) =>
  isData(name) ? [] : [...text.matchAll(IMPORT)].map((found) => resolve(name, found[3]));

/** Some files, each followed in the end by all that it imports from among `files`. */
export function withImports(first: string[], files: Draft[]): Draft[] {
  const names = new Set(first);
  const needed = [];
  for (const name of names) {
    const file = files.find((file) => file.name === name);
    if (!file) continue;
    needed.push(file);
    for (const path of imports(file)) names.add(path);
  }
  return needed;
}

/** A file that is imported, or has no events, is a part and not a story. */
export function storiesAmong(files: Draft[]) {
  const imported = new Set(files.flatMap(imports));
  const hasEvents = (name: string) =>
    withImports([name], files).some(({ name, text }) => !isData(name) && /\bevent\s/.test(text));
  return files.map(({ name }) => name).filter((name) => !imported.has(name) && hasEvents(name));
}

/** A file's text with one more import, after its last. */
export function withImport(file: Draft, name: string) {
  if (imports(file).includes(name)) return file.text;
  const [line, last] = [`import '${relative(file.name, name)}'`, [...file.text.matchAll(IMPORT)].at(-1)];
  if (!last) return `${line}\n\n${file.text}`;
  const end = `${file.text}\n`.indexOf('\n', last.index + last[0].length);
  return `${file.text.slice(0, end)}\n${line}${file.text.slice(end)}`;
}

/** A file as it must be once `from` is called `to`. It may be that file itself. */
export function retargeted(file: Draft, from: string, to: string): Draft {
  const moved = (name: string) => (name === from ? to : name);
  const name = moved(file.name);
  if (isData(name)) return { name, text: file.text };
  const text = file.text.replace(IMPORT, (all, head, quote, path) => {
    const target = moved(resolve(file.name, path));
    return resolve(name, path) === target ? all : head + quote + relative(name, target) + quote;
  });
  return { name, text };
}

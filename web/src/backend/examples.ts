// The stories that come with the static site, and the files that a story needs.
import type { Draft } from '../api/types';

const found = import.meta.glob<string>('../../../stories/**/*.moi', { query: '?raw', import: 'default', eager: true });

export const library: Draft[] = Object.entries(found).map(([path, text]) => ({
  name: path.replace('../../../stories/', ''),
  text: text.replaceAll('\r\n', '\n'),
}));

function imports({ name, text }: Draft): string[] {
  return [...text.matchAll(/^\s*import\s+(['"])(.+?)\1/gm)].map(([, , path]) => {
    const parts = name.split('/').slice(0, -1);
    for (const part of path.split('/')) {
      if (part === '..') parts.pop();
      else if (part !== '.') parts.push(part);
    }
    return parts.join('/');
  });
}

/** A story, and then all that it imports from among `files`. */
export function withImports(story: string, files: Draft[]): Draft[] {
  const names = new Set([story]);
  const needed = [];
  for (const name of names) {
    const file = files.find((file) => file.name === name);
    if (!file) continue;
    needed.push(file);
    for (const path of imports(file)) names.add(path);
  }
  return needed;
}

const imported = new Set(library.flatMap(imports));

/** A file that is imported, or has no events, is a part and not a story. */
export const examples = library
  .filter(({ name }) => !imported.has(name) && withImports(name, library).some(({ text }) => /\bevent\s/.test(text)))
  .map(({ name }) => name);

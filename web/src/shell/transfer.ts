// Stories in, and stories and their histories out.
import { host } from '$host';
import type { Draft, ExportFormat } from '../api/types';
import { downloadAll, readStories } from '../lib/files';
import { baseName, fromSharedFolder, imports, storiesAmong, withImports } from '../lib/imports';
import { storyLink } from '../state/links';
import type { World } from '../state/world';

const { workspace } = host;

export function newStory() {
  location.hash = storyLink(workspace.library!.add([{ name: 'story.moi', text: '' }]), 'story');
}

/** Files that are chosen one by one come with no folders, so each is put where an import looks for its name. */
function placed(files: Draft[]): Draft[] {
  const missing = files.flatMap(imports).filter((name) => !files.some((file) => file.name === name));
  const imported = files.flatMap(imports);
  const isFor = (file: Draft) => (name: string) => baseName(name) === file.name && !imported.includes(file.name);
  const stray = files.find((file) => missing.some(isFor(file)));
  if (!stray) return files;
  return placed(files.map((file) => (file === stray ? { ...file, name: missing.find(isFor(file))! } : file)));
}

/** Each story among the files is kept, and the first is opened. It takes the files that none of them imports. */
export async function openStories(chosen: File[]) {
  const files = placed(await readStories(chosen));
  const [first = files[0].name, ...others] = storiesAmong(files);
  const used = withImports([first, ...others], files);
  const spare = files.filter((file) => !used.includes(file)).map(({ name }) => name);
  const id = workspace.library!.add(withImports([first, ...spare], files));
  for (const name of others) workspace.library!.add(withImports([name], files));
  location.hash = storyLink(id, 'story');
}

export function downloadStory() {
  return downloadAll(workspace.title, fromSharedFolder(workspace.files));
}

export async function downloadExport(world: World, format: ExportFormat, secrets: boolean) {
  const { title } = world.recipe;
  const files = await world.ask('export', { format, defaultTitle: world.defaultTitle, secrets });
  await downloadAll(
    `${title} ${format}`,
    files.map(({ path, text }) => ({ name: path, text })),
  );
}

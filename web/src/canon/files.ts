// The kept past as a file: on the host's disk, or among the reader's downloads.
import { host } from '$host';
import type { Saved } from '../api/types';
import { ask, failureOf } from '../backend/host';
import { upload, withSave } from '../backend/saves';
import { fromBase64, toBase64 } from '../lib/base64';
import { download } from '../lib/files';
import { baseName, fromSharedFolder } from '../lib/imports';
import { canon, keptOf, withEngine } from '../state/canon.svelte';
import { storyLink } from '../state/links';
import { route } from '../state/route.svelte';
import { forgetChoices } from './actions';

const { workspace } = host;

/** Its Base64 must fit in one string. */
const MOST_BYTES = 256 << 20;

export async function downloadSave() {
  const kept = canon.kept!;
  const name = workspace.saveFile?.served && workspace.saveFile.writable ? workspace.saveFile : workspace.files[0];
  download(`${baseName(name.name).replace(/\.\w+$/, '')}.moisave`, fromBase64(kept.data));
  if (canon.unfiled) await canon.replace(kept, { ...kept, downloaded: true });
}

export async function writeSave() {
  const [kept, { name, version }] = [canon.kept!, workspace.saveFile!];
  const write = (over?: string) =>
    withEngine((channel) => withSave(channel, kept, () => ask(channel, 'write', { save: kept.id, over })));
  const file = await write().catch((error) => {
    if (failureOf(error).code !== 'conflict' || !version) throw error;
    if (confirm(`${baseName(name)} holds a past that this world does not. Write over it, and lose that past?`))
      return write(version);
  });
  if (!file) return;
  await workspace.retry?.();
  await canon.replace(kept, { ...kept, written: file.version ?? undefined });
}

/** On the site a save is a story of its own, so nothing is replaced. A server's story goes on from it. */
async function adopt(saved: Saved, marks: { written?: string; downloaded?: boolean }) {
  const [old, kept, { library }] = [canon.kept, { ...keptOf(saved), ...marks }, workspace];
  if (library) {
    const named = saved.files.map(({ name, text }, at) => ({
      name: (at || name.endsWith('.moi') ? name : `${name}.moi`).replaceAll('\\', '/'),
      text: text.replaceAll('\r\n', '\n'),
    }));
    const story = library.add(fromSharedFolder(named));
    await canon.replace(undefined, kept, library.homeOf(story));
    location.hash = storyLink(story, 'canon');
  } else if (!canon.unfiled || confirm(`Give up the history that is kept up to ${old?.year}? It is in no file.`)) {
    await canon.replace(old, kept);
    forgetChoices();
    location.hash = route.to('canon', { years: null });
  }
}

export async function openSave(file: File) {
  if (file.size > MOST_BYTES) throw new Error(`The explorer opens a save of at most ${MOST_BYTES >> 20} MB.`);
  const id = crypto.getRandomValues(new Uint32Array(3)).join('-');
  const data = toBase64(new Uint8Array(await file.arrayBuffer()));
  const saved = await withEngine(async (channel) => {
    await upload(channel, { id, data });
    return ask(channel, 'download', { save: id });
  });
  await adopt(saved, { downloaded: true });
}

/** The save that lies beside a served story. */
export async function openSaveFile() {
  const written = workspace.saveFile?.version ?? undefined;
  await adopt(await withEngine((channel) => ask(channel, 'download', {})), { written });
}

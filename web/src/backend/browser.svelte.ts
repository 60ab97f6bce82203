// The back end of the static site: the engine runs in workers, and the story is an example or comes in the link.
import { untrack } from 'svelte';
import type { Draft } from '../api/types';
import { recall, remember } from '../lib/storage';
import { route } from '../state/route.svelte';
import { type Drafts, Workspace } from '../state/workspace.svelte';
import { Engine } from './engine';
import { examples, library, withImports } from './examples';
import type { Host } from './host';
import { isPacked, pack, unpack } from './link';

const FIRST = examples.find((name) => name === 'skerries.moi') ?? examples[0];

class Shelf extends Workspace {
  override examples = examples;
  /** Where this story's drafts are stored. */
  #key = '';
  #kept = $state(true);

  follow() {
    const story = $derived(route.get('story') ?? FIRST);
    $effect(() => {
      const wanted = story;
      untrack(() => this.#open(wanted, () => wanted === story));
    });
    return () => {};
  }

  async #open(story: string, stillWanted: () => boolean) {
    const own = isPacked(story) ? await unpack(story).catch(() => []) : library.filter(({ name }) => name === story);
    if (!stillWanted()) return;
    const rest = own.length ? library.filter(({ name }) => !own.some((file) => file.name === name)) : [];
    // A packed story ends with its checksum.
    this.#key = `draft.${isPacked(story) ? story.slice(-48) : story}`;
    this.originals = [...own, ...rest].map((file) => ({ ...file, version: '' }));
    this.drafts = recall<Drafts>(this.#key) ?? {};
    this.trouble = own.length ? undefined : 'This link holds no story that can be read. It may have been cut short.';
  }

  protected override needed(files: Draft[]) {
    return files.length ? withImports(files[0].name, files) : [];
  }

  override edit(name: string, text: string) {
    super.edit(name, text);
    this.#kept = remember(this.#key, this.anyEdited ? this.drafts : undefined);
  }

  override get unsaved() {
    return this.anyEdited && !this.#kept;
  }

  override pack = () => pack(this.files);
}

export const host: Host = { connect: () => new Engine(), workspace: new Shelf() };

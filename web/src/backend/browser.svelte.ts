// The back end of the static site. The engine runs in workers. A story is an example, comes in the link, or is the
// reader's own, which is nothing but drafts.
import { untrack } from 'svelte';
import { on } from 'svelte/events';
import type { Draft } from '../api/types';
import { retargeted, withImports } from '../lib/imports';
import { route } from '../state/route.svelte';
import { type Edit, type Library, Workspace } from '../state/workspace.svelte';
import { store } from './drafts.svelte';
import { Engine } from './engine';
import { bundled, examples } from './examples';
import type { Host } from './host';
import { isPacked, pack, unpack } from './link';

const FIRST = examples.find((name) => name === 'skerries.moi') ?? examples[0];
/** The id of the reader's own story is this, and then the name of its first file. */
const OWN = /^my\.\w+\//;

/** Where a story's drafts are stored. A packed one ends with its checksum. */
const shelfOf = (story: string) => (isPacked(story) ? story.slice(-48) : story);

class Shelf extends Workspace implements Library {
  override library = this;
  /** The story's file, and any others that came with it. */
  #roots = $state.raw<string[]>([]);

  readonly stories = $derived.by(() => {
    const ids = [...examples, ...store.stories.filter((id) => id.endsWith('.moi')).sort(), this.story || FIRST];
    const unique = ids.filter((id, at) => ids.indexOf(id) === at);
    return unique.map((id) => {
      const [own, label] = [OWN.test(id), isPacked(id) ? 'From a link' : id.replace(OWN, '')];
      const namesakes = unique.filter((other) => own && OWN.test(other) && other.replace(OWN, '') === label);
      const edited = !own && (id === this.story ? this.anyEdited : store.stories.includes(id));
      return { id, own, edited, label: namesakes.indexOf(id) > 0 ? `${label} ${namesakes.indexOf(id) + 1}` : label };
    });
  });

  follow() {
    const story = $derived(route.get('story') ?? FIRST);
    $effect(() => {
      const wanted = story;
      untrack(() => this.#open(wanted, () => wanted === story));
    });
    const stops = ['storage', 'pageshow'].map((event) => on(window, event, this.retry));
    return () => stops.forEach((stop) => stop());
  }

  async #open(story: string, stillWanted: () => boolean) {
    const brought = isPacked(story) ? await unpack(story).catch(() => []) : [];
    if (!stillWanted()) return;
    const rest = OWN.test(story) ? [] : bundled.filter(({ name }) => !brought.some((file) => file.name === name));
    this.story = story;
    this.#roots = isPacked(story) ? brought.map(({ name }) => name) : [story.replace(OWN, '')];
    this.#load([...brought, ...rest].map((file) => ({ ...file, version: '' })));
  }

  #load(originals = this.originals) {
    this.receive(originals, store.read(shelfOf(this.story)));
    if (this.files.length) this.trouble = undefined;
    else if (OWN.test(this.story)) this.trouble = 'This browser has no such story. To pass one on, use Share.';
    else this.trouble = 'This link holds no story that can be read. It may have been cut short.';
  }

  override retry = () => {
    store.refresh();
    if (this.story) this.#load();
  };

  protected override needed(files: Draft[]) {
    const story = withImports(this.#roots.slice(0, 1), files).map(({ name }) => name);
    return story.length ? withImports([...story, ...Object.keys(this.drafts), ...this.#unused], files) : [];
  }

  /** The parts of a link that its story never imported. */
  get #unused() {
    const used = withImports(this.#roots.slice(0, 1), this.originals);
    return this.#roots.filter((name) => !used.some((file) => file.name === name));
  }

  protected override put(name: string, edit?: Edit) {
    store.write(shelfOf(this.story), { [name]: edit });
    this.#load();
  }

  /** Nothing here is written over by a save. */
  override inConflict() {
    return false;
  }

  override get unsaved() {
    return store.anyRefused;
  }

  override canRename(name: string) {
    return OWN.test(this.story) || super.canRename(name);
  }

  /** The story's own name is in its id, so with another it moves to another shelf. */
  override renamePart(from: string, path: string) {
    if (from !== this.files[0].name) return super.renamePart(from, path);
    const to = this.named(path);
    const story = this.add(
      this.files.map((file) => retargeted(file, from, to)),
      this.home,
    );
    // A storage with no room for both keeps the old one.
    if (!store.anyRefused) this.#forget();
    route.correct({ story });
    return to;
  }

  /** The reader's own story keeps it through a rename. */
  homeOf(story: string) {
    return OWN.exec(story)?.[0] ?? shelfOf(story);
  }

  add(files: Draft[], home = `my.${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}/`) {
    const id = home + files[0].name;
    store.write(id, Object.fromEntries(files.map(({ name, text }) => [name, { text }])));
    return id;
  }

  #forget() {
    store.write(shelfOf(this.story), Object.fromEntries(Object.keys(this.drafts).map((name) => [name, undefined])));
  }

  discard() {
    this.#forget();
    this.retry();
  }

  async share() {
    return this.anyEdited ? pack(this.files) : this.story;
  }
}

export const host: Host = { connect: () => new Engine(), workspace: new Shelf() };

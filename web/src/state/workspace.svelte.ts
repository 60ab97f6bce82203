// The story's files, with the edits that the reader has made to them.
import { SvelteMap } from 'svelte/reactivity';
import type { Draft, File, SaveFile, Settings } from '../api/types';
import { baseName, folderOf, retargeted, withImport } from '../lib/imports';

/** The edited text, and the version of the file from which the edit began. A new part has no version. */
export type Edit = { text: string; version?: string };
export type Drafts = Record<string, Edit>;

/** The stories of a host that has several. */
export interface Library {
  readonly stories: { id: string; label: string; own: boolean; edited: boolean }[];
  /** Keeps some files, the first being the story, and gives its id. */
  add(files: Draft[]): string;
  /** Where the past that is kept for a story is stored. */
  homeOf(story: string): string;
  /** Forgets all that the reader has written in the open story. */
  discard(): void;
  /** What stands for the open story in a link. */
  share(): Promise<string>;
}

export abstract class Workspace {
  /** Which of the library's stories is open. */
  story = $state('');
  /** As the host has them, the story first. */
  protected originals = $state.raw<File[]>([]);
  protected drafts = $state.raw<Drafts>({});
  settings = $state.raw<Settings>({ seed: '42', years: 100, params: {}, calls: [] });
  /** Where the host keeps a save, if it has a disk. */
  saveFile = $state.raw<SaveFile>();
  /** Why the files cannot be read just now. */
  trouble = $state<string>();
  /** By key: the text that this page last had, and how often something else has changed it. */
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- nothing is drawn from it
  #seen = new Map<string, string>();
  #revisions = new SvelteMap<string, number>();

  /** As the reader sees them. A draft is among them even if its file has gone. */
  readonly files: Draft[] = $derived(
    this.needed([
      ...this.originals.map(({ name, text }) => ({ name, text: this.drafts[name]?.text ?? text })),
      ...Object.entries(this.drafts).flatMap(([name, { text }]) => (this.hasOriginal(name) ? [] : { name, text })),
    ]),
  );
  readonly anyEdited = $derived(this.files.some(({ name }) => this.edited(name)));
  readonly title = $derived((this.files[0]?.name ?? '').replace(/^.*[\\/]|\.\w+$/g, '').replace(/[_-]/g, ' '));

  /** Only some hosts have these: stories to choose from, a disk to save to, and a way out of their `trouble`. */
  library?: Library;
  save?: () => Promise<void>;
  retry?: () => void | Promise<void>;

  /** Where the open story's kept past is stored. It is empty until that is known. */
  get home() {
    return this.library?.homeOf(this.story) ?? this.saveFile?.key ?? '';
  }

  /** Keeps the originals current. It is called in an effect, and gives the way to stop. */
  abstract follow(): () => void;

  /** Whether leaving the page would lose an edit. */
  abstract get unsaved(): boolean;

  protected needed(files: Draft[]) {
    return files;
  }

  /** Those of `files` that a request must carry. */
  request(files: Draft[]) {
    return files;
  }

  /** Takes in what has changed outside this page. */
  protected receive(originals: File[], drafts: Drafts) {
    [this.originals, this.drafts] = [originals, drafts];
    for (const { name, text } of this.files) {
      if (this.#seen.get(this.key(name)) === text) continue;
      this.#seen.set(this.key(name), text);
      this.#revisions.set(this.key(name), this.revision(name) + 1);
    }
  }

  /** Sets a file's draft, or drops it. */
  protected put(name: string, edit?: Edit) {
    this.receive(this.originals, patched(this.drafts, { [name]: edit }));
  }

  /** Tells a file from its namesakes in other stories. */
  key(name: string) {
    return `${this.story} ${name}`;
  }

  /** Goes up when a file changes by anything but `edit`. Undo must not reach back across that. */
  revision(name: string) {
    return this.#revisions.get(this.key(name)) ?? 0;
  }

  #original(name: string) {
    return this.originals.find((file) => file.name === name);
  }

  hasOriginal(name: string) {
    return this.#original(name) !== undefined;
  }

  edited(name: string) {
    return Object.hasOwn(this.drafts, name) && this.drafts[name].text !== this.#original(name)?.text;
  }

  /** Whether the file has changed or gone under an edit. */
  inConflict(name: string) {
    return this.edited(name) && this.drafts[name].version !== this.#original(name)?.version;
  }

  edit(name: string, text: string) {
    const original = this.#original(name);
    const version = this.edited(name) ? this.drafts[name].version : original?.version;
    this.#seen.set(this.key(name), text);
    this.put(name, text === original?.text ? undefined : { text, version });
  }

  revert(name: string) {
    const original = this.#original(name);
    if (original && !this.inConflict(name)) this.edit(name, original.text);
    else this.put(name);
  }

  /** The name for a part, from a path that the reader has typed. It throws if no part can have it. */
  protected named(typed: string, extension = '.moi') {
    const path = typed.trim().endsWith(extension) ? typed.trim() : typed.trim() + extension;
    if (!path.split('/').every((part) => /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_. -]*$/u.test(part)))
      throw new Error('Name a part with letters, digits and dashes, as in `people` or `realm/wars`.');
    const name = folderOf(this.files[0].name) + path;
    if ([...this.originals, ...this.files].some((file) => file.name.toLowerCase() === name.toLowerCase()))
      throw new Error(`There is a ${baseName(name)} already.`);
    return name;
  }

  /** Makes an empty part that the story imports, and gives its name. */
  addPart(path: string) {
    const [name, story] = [this.named(path), this.files[0]];
    this.edit(name, '');
    this.edit(story.name, withImport(story, name));
    return name;
  }

  /** A file on disk is renamed there. */
  canRename(name: string) {
    return name !== this.files[0].name && !(this.save && this.hasOriginal(name));
  }

  /** Gives the new name, to which every import then leads. */
  renamePart(from: string, path: string) {
    const to = this.named(path, /\.\w+$/.exec(from)?.[0]);
    for (const file of this.files) {
      const moved = retargeted(file, from, to);
      if (moved.name !== file.name || moved.text !== file.text) this.edit(moved.name, moved.text);
    }
    this.put(from);
    return to;
  }
}

/** Drafts with some set, and those that the changes leave undefined dropped. */
export function patched(drafts: Drafts, changes: Partial<Drafts>): Drafts {
  return Object.fromEntries(Object.entries({ ...drafts, ...changes }).filter(([, edit]) => edit)) as Drafts;
}

// The story's files, with the edits that the reader has made to them.
import type { Draft, File, Settings } from '../api/types';

/** By file: the edited text, and the version of the file from which the edit began. */
export type Drafts = Record<string, { text: string; version: string }>;

export abstract class Workspace {
  /** As the host has them, the story first. */
  protected originals = $state.raw<File[]>([]);
  protected drafts = $state.raw<Drafts>({});
  settings = $state.raw<Settings>({ seed: '42', years: 100, params: {}, calls: [] });
  /** Why the files cannot be read just now. */
  trouble = $state<string>();

  /** As the reader sees them. */
  readonly files: Draft[] = $derived(
    this.needed(this.originals.map(({ name, text }) => ({ name, text: this.drafts[name]?.text ?? text }))),
  );
  readonly anyEdited = $derived(this.originals.some(({ name }) => this.edited(name)));
  readonly title = $derived((this.files[0]?.name ?? '').replace(/^.*[\\/]|\.\w+$/g, '').replace(/[_-]/g, ' '));

  /** Only some hosts have these: stories to choose from, a disk to save to, and a way to put a story in a link. */
  examples?: string[];
  save?: (name: string) => Promise<void>;
  pack?: () => Promise<string>;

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

  #original(name: string) {
    return this.originals.find((file) => file.name === name);
  }

  edited(name: string) {
    return Object.hasOwn(this.drafts, name) && this.drafts[name].text !== this.#original(name)?.text;
  }

  /** Whether the file has changed under an edit. */
  inConflict(name: string) {
    return this.edited(name) && this.drafts[name].version !== this.#original(name)?.version;
  }

  edit(name: string, text: string) {
    const original = this.#original(name);
    if (!original) return;
    const { [name]: draft, ...others } = this.drafts;
    const { version } = this.edited(name) ? draft : original;
    this.drafts = text === original.text ? others : { ...others, [name]: { text, version } };
  }

  revert(name: string) {
    this.edit(name, this.#original(name)?.text ?? '');
  }
}

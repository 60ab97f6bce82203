// The past that is kept for the open story. The browser holds it, so that it outlives both a page and a server.
import { host } from '$host';
import { untrack } from 'svelte';
import { SvelteMap } from 'svelte/reactivity';
import type { Saved, Settings } from '../api/types';
import { ask, type Channel, failureOf } from '../backend/host';
import { type Kept, onSwap, stored, swap } from '../backend/saves';

const { workspace } = host;

/** What this tab has for a story, and the id of what the storage has. They differ only if the storage has refused. */
interface Slot {
  entry?: Kept;
  storedId?: string;
  refused?: boolean;
}

export function keptOf(saved: Saved, settings: Partial<Settings> = {}): Kept {
  const { id, data, year, years, records, seed, params } = saved;
  return { id, data, year, years, records, seed, settings: { seed, years, params, calls: [], ...settings } };
}

/** Does some work with an engine of its own. */
export async function withEngine<T>(work: (channel: Channel) => Promise<T>) {
  const channel = host.connect();
  try {
    return await work(channel);
  } finally {
    channel.close();
  }
}

class Canon {
  #slots = new SvelteMap<string, Slot>();
  /** The save that the server was started on, as its file now is. */
  #served = $state.raw<{ home: string; kept: Kept }>();
  /** Why that file cannot be read. */
  trouble = $state<string>();

  readonly #slot = $derived(this.#slots.get(workspace.home));
  readonly #inFile = $derived(
    workspace.saveFile?.served && this.#served?.home === workspace.home ? this.#served.kept : undefined,
  );
  /** The browser's own. Once that has been written to a served file, it gives way to whatever the file comes to hold. */
  readonly #own = $derived.by(() => {
    const [entry, file] = [this.#slot?.entry, workspace.saveFile];
    const overtaken =
      file?.served && file.version && entry?.written && (file.original || entry.written !== file.version);
    return overtaken && !this.trouble ? undefined : entry;
  });

  readonly kept = $derived(this.#own ?? this.#inFile);
  /** Whether it is known yet what is kept. */
  readonly ready = $derived(!!this.#slot && (!!this.kept || !workspace.saveFile?.served));
  /** Whether the host's file holds it. */
  readonly written = $derived(!!this.kept?.written && this.kept.written === workspace.saveFile?.version);
  /** Whether the browser has the only copy. */
  readonly unfiled = $derived(!!this.#own && !this.written && !this.#own.downloaded);
  /** Whether a served save is in view, with changes made here. */
  readonly amended = $derived(!!this.#inFile && this.#inFile.id !== this.kept?.id && !this.written);
  /** Whether that save is no longer the one that those changes began from. */
  readonly diverged = $derived(this.amended && this.kept?.base !== this.#inFile?.id);
  readonly refused = $derived([...this.#slots.values()].some((slot) => slot.refused && slot.entry));

  /** A server may come back on another port, whose pages cannot see this one's storage. */
  get unsaved() {
    return this.refused || (this.unfiled && !workspace.library);
  }

  /** Keeps it current. It is called as a component is made. */
  follow() {
    const home = $derived(workspace.home);
    $effect(() => {
      if (!home) return;
      const look = () => this.#look(home);
      untrack(look);
      addEventListener('pageshow', look);
      const stop = onSwap(look);
      return () => (stop(), removeEventListener('pageshow', look));
    });

    const source = $derived(
      workspace.saveFile?.served && !workspace.trouble && JSON.stringify([workspace.saveFile, workspace.settings]),
    );
    $effect(() => {
      let wanted = true;
      if (source) untrack(() => this.#fetch(() => wanted));
      return () => (wanted = false);
    });
  }

  async #look(home: string) {
    const before = this.#slots.get(home);
    const entry = await stored(home).catch(() => before?.entry);
    if (this.#slots.get(home) === before && !before?.refused) this.#slots.set(home, { entry, storedId: entry?.id });
  }

  async #fetch(wanted: () => boolean) {
    const [home, { original, version }, settings] = [workspace.home, workspace.saveFile!, workspace.settings];
    try {
      const saved = await withEngine((channel) => ask(channel, 'download', {}));
      if (!wanted()) return;
      // The server may have rewound what it read, so only a later version is surely what the file holds.
      const kept = original ? keptOf(saved, settings) : { ...keptOf(saved), written: version ?? undefined };
      [this.#served, this.trouble] = [{ home, kept }, undefined];
    } catch (error) {
      if (wanted()) this.trouble = failureOf(error).message;
    }
  }

  /** Puts a save in place of `old`, or nothing. It throws if that is no longer what is kept, here or in another tab. */
  async replace(old: Kept | undefined, kept: Kept | undefined, home = workspace.home) {
    const clash = new Error(
      'What is kept has changed meanwhile, perhaps in another tab. Nothing was done: look again.',
    );
    if (home === workspace.home && old?.id !== this.kept?.id) throw clash;
    const { storedId, refused } = this.#slots.get(home) ?? {};
    const base = old && this.#own && !this.#own.written ? this.#own.base : old?.id;
    const entry = kept && { ...kept, base };
    const swapped = await swap(home, storedId, entry).catch(() => undefined);
    if (swapped === false && !refused) {
      await this.#look(home);
      throw clash;
    }
    this.#slots.set(home, swapped ? { entry, storedId: entry?.id } : { entry, storedId, refused: true });
    // Without it, a browser that is short of room may clear the site's data unasked.
    if (entry && workspace.library) navigator.storage?.persist?.().catch(() => {});
  }

  /** Offers the storage again what it has refused. */
  retry = async () => {
    for (const [home, slot] of this.#slots) {
      const swapped = slot.refused && (await swap(home, slot.storedId, slot.entry).catch(() => false));
      if (swapped && this.#slots.get(home) === slot)
        this.#slots.set(home, { entry: slot.entry, storedId: slot.entry?.id });
    }
  };
}

export const canon = new Canon();

// The static site's drafts, which every tab shares through the browser's storage.
import { recall, remember, remembered } from '../lib/storage';
import { type Drafts, patched } from '../state/workspace.svelte';

const PREFIX = 'draft.';

/** By story: the changes that the storage has refused, which this tab alone has. */
let refused = $state.raw<Record<string, Partial<Drafts> | undefined>>({});
let stored = $state.raw(remembered(PREFIX));

export const store = {
  /** Those that have drafts. */
  get stories() {
    return [...stored.filter((story) => !refused[story]), ...Object.keys(refused).filter((story) => refused[story])];
  },

  get anyRefused() {
    return Object.values(refused).some(Boolean);
  },

  read: (story: string) => patched(recall<Drafts>(PREFIX + story) ?? {}, refused[story] ?? {}),

  /** Changes only some files, since another tab may have changed the rest. */
  write(story: string, changes: Partial<Drafts>) {
    const drafts = patched(this.read(story), changes);
    const any = Object.keys(drafts).length > 0;
    const kept = remember(PREFIX + story, any ? drafts : undefined) || !any;
    refused = { ...refused, [story]: kept ? undefined : { ...refused[story], ...changes } };
    stored = remembered(PREFIX);
  },

  /** Looks at the storage again, which may have changed, or have room by now. */
  refresh() {
    for (const [story, changes] of Object.entries(refused)) if (changes) this.write(story, {});
    stored = remembered(PREFIX);
  },
};

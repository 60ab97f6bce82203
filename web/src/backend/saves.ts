// Kept pasts: in the browser's database, which every tab shares, and on their way to an engine.
import { createStore, get, update } from 'idb-keyval';
import type { Saved, Settings } from '../api/types';
import { ask, type Channel, failureOf } from './host';

/** In Base64, and well under what the server takes in one request. */
const PIECE = 1 << 20;

/** A save, as the browser stores it. Later releases must read this. */
export interface Kept extends Pick<Saved, 'id' | 'data' | 'year' | 'years' | 'records' | 'seed'> {
  /** What its future is run with, unless the address says otherwise. */
  settings: Settings;
  /** The id of the save in the host's file when this began to differ from it. */
  base?: string;
  /** The version of the host's file that it was written as. */
  written?: string;
  /** Whether the reader has it as a file of their own. */
  downloaded?: boolean;
}

const store = createStore('moirai', 'canon');
const tabs = new BroadcastChannel('moirai.canon');

export const stored = (home: string) => get<Kept | undefined>(home, store);

/** Stores a save if the one there is still `expected`, and gives whether it was. It throws if the storage fails. */
export async function swap(home: string, expected: string | undefined, kept: Kept | undefined) {
  let same = false;
  const replace = (old?: Kept) => {
    same = old?.id === expected;
    return same ? kept : old;
  };
  await update<Kept | undefined>(home, replace, store);
  tabs.postMessage(home);
  return same;
}

/** Hears of other tabs' changes, and gives the way to stop. */
export function onSwap(listener: () => void) {
  tabs.addEventListener('message', listener);
  return () => tabs.removeEventListener('message', listener);
}

export async function upload(channel: Channel, { id, data }: Pick<Kept, 'id' | 'data'>) {
  for (let offset = 0; !offset || offset < data.length; offset += PIECE)
    await ask(channel, 'upload', { save: id, data: data.slice(offset, offset + PIECE), offset, length: data.length });
}

/** Makes a request that names a save, which the engine is sent first if it lacks it. */
export async function withSave<T>(channel: Channel, kept: Kept | undefined, request: () => Promise<T>) {
  try {
    return await request();
  } catch (error) {
    if (!kept || failureOf(error).code !== 'noSave') throw error;
    await upload(channel, kept);
    return request();
  }
}

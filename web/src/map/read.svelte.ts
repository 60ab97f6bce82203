// The map of the year that the address asks about.
import { untrack } from 'svelte';
import type { MapRequest } from '../api/types';
import { asOf, read } from '../state/read.svelte';
import { session } from '../state/session.svelte';

/** The terrain is fetched again only for a year in which it differs. */
export function readMap(question: () => Omit<MapRequest, 'world' | 'year'> | undefined) {
  const map = read('map', () => question() && { ...question(), year: asOf() });
  const digest = $derived(map.value?.terrain);
  const terrain = read('terrain', () => {
    void [digest, session.world];
    return { year: untrack(asOf) };
  });
  return { map, terrain };
}

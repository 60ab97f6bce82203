// Answers that follow their questions and the world in view.
import { untrack } from 'svelte';
import type { Api, Failure } from '../api/types';
import { failureOf } from '../backend/host';
import { route } from './route.svelte';
import { session } from './session.svelte';
import type { Question, Reading, World } from './world';

export const reads = $state({ pending: 0 });

export interface Answer<T> {
  readonly value: T | undefined;
  readonly failure: Failure | undefined;
}

/**
 * Asks whenever the question or the world changes, and keeps the last answer in view meanwhile. One request is out
 * at a time, so a dragged slider builds up no queue.
 */
export function read<M extends Reading>(method: M, question: () => Question<M> | undefined): Answer<Api[M]['result']> {
  let value = $state.raw<Api[M]['result']>();
  let failure = $state.raw<Failure>();
  let next: [World | undefined, string | undefined] | undefined;
  let asking = false;

  async function answer() {
    asking = true;
    reads.pending++;
    while (next) {
      const [world, json] = next;
      next = undefined;
      try {
        [value, failure] = [world && json ? await world.ask(method, JSON.parse(json)) : undefined, undefined];
      } catch (error) {
        if (next || world !== session.world) continue;
        if (failureOf(error).code === 'noWorld') session.retry();
        else [value, failure] = [undefined, failureOf(error)];
      }
    }
    reads.pending--;
    asking = false;
  }

  const json = $derived(JSON.stringify(question()));
  $effect(() => {
    next = [session.world, json];
    if (!asking) untrack(answer);
  });
  return {
    get value() {
      return value;
    },
    get failure() {
      return failure;
    },
  };
}

/** The part of a list that the address asks for. */
export function paging(limit: number) {
  return { offset: Math.min(Math.max((route.whole('page') ?? 1) - 1, 0) * limit, 2 ** 31), limit };
}

export function sorting() {
  const column = route.get('sort');
  return column ? { column, descending: route.get('order') === 'down' } : undefined;
}

/** The filters that records and changesets share. */
export function filtering() {
  return { from: route.whole('from'), to: route.whole('to'), entity: route.get('entity'), rule: route.get('rule') };
}

/** The year that the address asks about, held to those of the world. The present is none. */
export function asOf() {
  const [year, status] = [route.whole('year'), session.world?.status];
  return year === undefined || !status || year >= status.year ? undefined : Math.max(year, status.firstYear);
}

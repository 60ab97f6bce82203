// Answers that follow their questions and the world in view.
import { untrack } from 'svelte';
import { SvelteSet } from 'svelte/reactivity';
import type { Api, Failure } from '../api/types';
import { failureOf } from '../backend/host';
import { route } from './route.svelte';
import { session } from './session.svelte';
import type { Question, Reading, World } from './world';

export const reads = $state({ pending: 0, attempt: 0 });

/** Failures that are the engine's and no question's. The frame tells of them once, however many answers they spoil. */
export const breakdowns = new SvelteSet<Failure>();

/** Tries all that has failed again. */
export function tryAgain() {
  reads.attempt++;
  session.retry();
}

export interface Answer<T> {
  readonly value: T | undefined;
  readonly failure: Failure | undefined;
  /** Whether it is the answer to an earlier question. */
  readonly stale: boolean;
}

/**
 * Asks whenever the question or the world changes. The last answer stays in view meanwhile, unless the `topic` has
 * changed too. One request is out at a time, so a dragged slider builds up no queue. A world that is being run on is
 * asked nothing until it stops.
 */
export function read<M extends Reading>(
  method: M,
  question: () => Question<M> | undefined,
  topic: () => string | undefined = () => route.subject,
): Answer<Api[M]['result']> {
  type Asked = { world?: World; json?: string; topic?: string };
  let last = $state.raw<Asked & { value?: Api[M]['result']; failure?: Failure }>();
  let next: Asked | undefined;
  let asking = false;

  async function answer() {
    asking = true;
    reads.pending++;
    while (next) {
      const [asked, { world, json }] = [next, next];
      next = undefined;
      if (world?.spent) continue;
      try {
        const value = world && json ? await world.ask(method, JSON.parse(json)) : undefined;
        if (!world?.spent) last = { ...asked, value };
      } catch (error) {
        if (next || !world || world !== session.world || world.spent) continue;
        world.spent = failureOf(error).code === 'noWorld';
        if (world.spent) session.retry();
        else last = { ...asked, failure: failureOf(error) };
      }
    }
    reads.pending--;
    asking = false;
  }

  const json = $derived(JSON.stringify(question()));
  const about = $derived(topic());
  const shown = $derived(last?.topic === about ? last : undefined);
  $effect(() => {
    void reads.attempt;
    next = { world: session.world, json, topic: about };
    if (!asking) untrack(answer);
  });
  $effect(() => {
    const failure = shown?.failure;
    if (failure?.code !== 'internal') return;
    untrack(() => breakdowns.add(failure));
    return () => breakdowns.delete(failure);
  });
  return {
    get value() {
      return shown?.value;
    },
    get failure() {
      return shown?.failure;
    },
    get stale() {
      return shown?.json !== json || shown?.world !== session.world;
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

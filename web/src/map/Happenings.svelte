<script lang="ts" module>
  import type { MapView } from '../api/types';

  /** The places of a year's records, each once. A pin's number counts from 1 among them. */
  export const placesOf = ({ records }: MapView) => [
    ...new Map(records.flatMap(({ at }) => (at ? [[`${at}`, at] as const] : []))).values(),
  ];
</script>

<!-- The records of a map's year, numbered as their pins are, and a few from before. -->
<script lang="ts">
  import { counted } from '../lib/format';
  import Prose from '../parts/Prose.svelte';
  import Secret from '../parts/Secret.svelte';
  import { route } from '../state/route.svelte';
  import type { Point } from './view';

  interface Props {
    map: MapView;
    onpoint: (number?: number) => void;
    onpick: (at: Point) => void;
  }
  let { map, onpoint, onpick }: Props = $props();
  const places = $derived(placesOf(map).map(String));
</script>

<section>
  <h2 class="label">In {map.year}</h2>
  <ol aria-label="Records">
    {#each map.records as { record, at } (record.id)}
      {const number = $derived(places.indexOf(`${at}`) + 1)}
      <li onpointerenter={() => onpoint(number)} onpointerleave={() => onpoint()}>
        {#if at}<button aria-label="Show place {number}" onclick={() => onpick(at)}>{number}</button>{/if}
        <p>
          <Prose text={record.text} />
          <Secret is={record.secret} />
          <a class="why" href={route.to('why', { record: record.id })}>why?</a>
        </p>
      </li>
    {:else}
      <li class="soft quiet">Nothing is recorded.</li>
    {/each}
  </ol>
  {#if map.total > map.records.length}
    <a href={route.to('records', { from: map.year, to: map.year })}>Read all {counted(map.total, 'record')}</a>
  {/if}
  {#if map.earlier.length}
    <h2 class="label">Before</h2>
    <ol class="soft" aria-label="Earlier records">
      {#each map.earlier as { id, year, text, secret } (id)}
        <li>
          <small>{year}</small>
          <p><Prose {text} /> <Secret is={secret} /></p>
        </li>
      {/each}
    </ol>
  {/if}
</section>

<style>
  section :global(.prose) {
    font-size: 0.9rem;
    line-height: 1.4;
  }
  h2:not(:first-child) {
    margin-top: 0.7rem;
  }
  ol {
    display: grid;
    grid-template-columns: minmax(1.5rem, auto) minmax(0, 1fr);
    gap: 0.35rem 0.55rem;
    margin-top: 0.25rem;
  }
  li {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: baseline;
  }
  p {
    grid-column: 2;
  }
  .quiet {
    display: block;
  }
  small {
    font-family: var(--serif);
    font-variant-numeric: tabular-nums;
  }
  li button {
    width: 1.5rem;
    height: 1.5rem;
    padding: 0;
    border: 0;
    border-radius: 50%;
    background: var(--thread);
    color: var(--paper);
    font-size: 0.72rem;
    font-weight: 700;
  }
</style>

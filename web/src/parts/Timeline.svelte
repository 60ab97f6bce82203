<!-- Things in order of time, strung on a thread. A year or a date is written once for all that it holds. -->
<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';
  import type { Kept } from '../backend/saves';
  import { session } from '../state/session.svelte';

  interface Props {
    label: string;
    items: T[];
    year: (item: T) => number | string;
    /** As a record's: the heavier, the larger its bead. */
    weight?: (item: T) => number;
    /** Whether it comes after a kept past. By default its year tells. */
    follows?: (item: T, kept: Kept) => boolean;
    children: Snippet<[T]>;
  }
  let { label, items, year, weight = () => 1, follows, children }: Props = $props();

  const kept = $derived(session.world?.recipe.kept);
  const future = $derived(items.map((item) => !!kept && (follows?.(item, kept) ?? Number(year(item)) > kept.year)));

  const bead = (weight: number) => (weight >= 3 ? 'great' : weight > 1 ? 'notable' : weight < 1 ? 'slight' : '');
</script>

<ol aria-label={label}>
  {#each items as item, at (at)}
    <li class={[bead(weight(item)), { future: future[at] }]}>
      {#if at > 0 && future[at] !== future[at - 1]}
        <p class="label seam">{future[at] ? `Canon ends in ${kept?.year}` : `Canon, up to ${kept?.year}`}</p>
      {/if}
      <span class="year">
        <span class={{ unseen: at > 0 && year(items[at - 1]) === year(item) }}>{year(item)}</span>
      </span>
      <div>{@render children(item)}</div>
    </li>
  {/each}
</ol>

<style>
  ol {
    display: grid;
    grid-template-columns: fit-content(35%) minmax(0, 1fr);
    column-gap: 0.85rem;
  }
  li {
    --size: 7px;
    --bead: var(--edge);
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
  }
  .year {
    position: relative;
    min-width: 2.3rem;
    overflow-wrap: break-word;
    padding-top: 0.3rem;
    color: var(--soft);
    font: 0.88rem/1.65rem var(--serif);
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
  div {
    position: relative;
    padding: 0.3rem 0 0.3rem 1.05rem;
    border-left: 1px solid color-mix(in srgb, var(--thread) 35%, transparent);
    line-height: 1.6rem;
  }
  div::before {
    content: '';
    position: absolute;
    top: 1.12rem;
    left: -0.5px;
    width: var(--size);
    height: var(--size);
    border-radius: 50%;
    background: var(--bead);
    translate: -50% -50%;
  }
  .slight {
    --size: 5px;
    color: var(--soft);
  }
  .notable,
  .great {
    --bead: var(--thread);
  }
  .great {
    --size: 9px;
  }
  .future > div {
    border-left-style: dashed;
  }
  .future > div::before {
    border: 1.5px solid var(--bead);
    background: var(--paper);
  }
  .seam {
    display: flex;
    grid-column: 1 / -1;
    gap: 0.7rem;
    align-items: center;
    margin: 0.5rem 0;
    color: var(--thread);
  }
  .seam::before,
  .seam::after {
    content: '';
    flex: 1;
    border-top: 3px double;
  }
  .great div::before {
    box-shadow: 0 0 0 3px color-mix(in srgb, var(--thread) 22%, transparent);
  }
</style>

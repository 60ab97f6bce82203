<!-- The best tales of the world, or those that an entity is in, by their titles. With none it shows nothing. -->
<script lang="ts">
  import { figure, plain, taleYears } from '../lib/format';
  import { asOf, read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import Secret from './Secret.svelte';

  let { entity }: { entity?: string } = $props();

  const LISTED = 5;
  const told = read('tales', () => ({ entity, to: asOf(), limit: LISTED }));
  /** What was open in a past year is not known. */
  const open = read('tales', () =>
    entity && asOf() === undefined ? { entity, open: true, limit: LISTED } : undefined,
  );
  const lists = $derived([told, open].flatMap(({ value }) => value?.tales ?? []));
  const tales = $derived(lists.flatMap(({ items }) => items));
  const more = $derived(lists.reduce((sum, { total }) => sum + total, 0) - tales.length);
</script>

{#if tales.length}
  <section class="card" aria-label="Tales">
    <h2 class="label">Tales</h2>
    <ul>
      {#each tales as tale, at (at)}
        {const title = $derived(plain(tale.title))}
        <li>
          <a href={route.to('tales', { entity, show: tale.open ? 'open' : null, title })}>{title}</a>
          <small class="soft">{taleYears(tale)}</small>
          <Secret is={tale.secret} />
        </li>
      {/each}
      {#if more > 0 && entity}<li class="soft">and {figure(more)} more</li>{/if}
    </ul>
  </section>
{/if}

<style>
  li {
    padding-top: 0.4rem;
    overflow-wrap: anywhere;
  }
  li::first-letter {
    text-transform: uppercase;
  }
  small {
    white-space: nowrap;
  }
</style>

<!-- Steps through a list, by the `page` of the address. -->
<script lang="ts">
  import type { Page } from '../api/types';
  import { figure } from '../lib/format';
  import { route } from '../state/route.svelte';

  let { list, size }: { list: Pick<Page<unknown>, 'total' | 'offset'>; size: number } = $props();
  const last = $derived(Math.max(1, Math.ceil(list.total / size)));
  const page = $derived(Math.max(1, route.whole('page') ?? 1));

  // The list may have shrunk, as with another seed.
  $effect(() => {
    if (page > last && list.offset >= list.total) route.correct({ page: last > 1 ? last : null });
  });

  function go(to: number) {
    location.hash = route.with({ page: to > 1 ? Math.min(Math.trunc(to), last) : null });
  }
</script>

{#if last > 1}
  <nav class="row" aria-label="Paging">
    <button disabled={page <= 1} onclick={() => go(page - 1)}>Previous</button>
    <input
      type="number"
      aria-label="Page"
      min="1"
      max={last}
      value={page}
      onchange={(event) => go(event.currentTarget.valueAsNumber)}
    />
    <span class="soft">of {figure(last)}</span>
    <button disabled={page >= last} onclick={() => go(page + 1)}>Next</button>
  </nav>
{/if}

<style>
  nav {
    justify-content: center;
  }
</style>

<!-- Beside the editor: what is wrong with the story, and the world that it last made. -->
<script lang="ts">
  import type { Problem } from '../api/types';
  import Adjustments from '../canon/Adjustments.svelte';
  import { counted, figure } from '../lib/format';
  import Empty from '../parts/Empty.svelte';
  import Problems from '../parts/Problems.svelte';
  import RecordList from '../parts/RecordList.svelte';
  import { read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { session } from '../state/session.svelte';

  let { problems }: { problems: Problem[] } = $props();
  const { world, failure } = $derived(session);
  /** An edit changes nothing that is kept, so the list opens just before that ends. */
  const kept = $derived(world?.recipe.kept);
  const records = read('records', () => ({ offset: Math.max(0, (kept?.records ?? 0) - 2), limit: 100 }));
</script>

<aside class="stack" aria-label="Preview">
  {#if problems.length}<div class="card problems"><Problems {problems} /></div>{/if}
  {#if world}
    <p class="row" role="status">
      {#if failure}<span class="chip warn">last good world</span>
      {:else if world.status.fault}<span class="chip bad">stopped in {world.status.year}</span>
      {:else}<span class="chip good">live</span>{/if}
      <span class="soft">
        {counted(world.status.records, 'record')} in {counted(world.status.years, 'year')}, run in {figure(
          Math.ceil(world.status.millis),
        )} ms
      </span>
    </p>
    <Adjustments />
    {#if records.value?.total}
      <RecordList records={records.value.items} />
      {#if records.value.total > records.value.offset + records.value.items.length}<a
          href={route.to('records', { page: 2, from: kept && kept.year + 1 })}
        >
          Read on
        </a>{/if}
    {:else if records.value}
      <Empty title="Nothing is recorded yet">
        Give an event <code>@start</code> and a <code>record('…')</code>, and it appears here.
      </Empty>
    {/if}
  {/if}
</aside>

<style>
  aside {
    gap: 0.7rem;
    padding: 0.3rem 0.5rem 0 0;
    overflow-y: auto;
  }
  aside :global(.prose) {
    font-size: 0.95rem;
  }
</style>

<script lang="ts">
  import type { RecordView } from '../api/types';
  import { route } from '../state/route.svelte';
  import Prose from './Prose.svelte';
  import Secret from './Secret.svelte';

  let { record, tagged = false }: { record: RecordView; tagged?: boolean } = $props();
</script>

<div class="record">
  <p><Prose text={record.text} /></p>
  <p class="aside">
    <Secret is={record.secret} />
    {#each tagged ? record.tags.filter((tag) => tag !== 'secret') : [] as tag (tag)}
      <a class="chip" href={route.page === 'records' ? route.with({ tag }) : route.to('records', { tag })}>{tag}</a>
    {/each}
    <a class="why" href={route.to('why', { record: record.id })}>why?</a>
  </p>
</div>

<style>
  .record {
    display: flex;
    gap: 0 1rem;
    align-items: baseline;
    justify-content: space-between;
  }
  p {
    min-width: 0;
  }
  .aside {
    display: flex;
    flex: none;
    gap: 0.4rem;
    align-items: baseline;
  }
  @media (width < 40rem) {
    .record {
      display: block;
    }
    p,
    .aside {
      display: inline;
    }
  }
</style>

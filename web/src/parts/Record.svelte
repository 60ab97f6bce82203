<script lang="ts">
  import type { RecordView } from '../api/types';
  import Amend from '../canon/Amend.svelte';
  import { plain } from '../lib/format';
  import { route } from '../state/route.svelte';
  import { session } from '../state/session.svelte';
  import Prose from './Prose.svelte';
  import Secret from './Secret.svelte';

  let { record, tagged = false }: { record: RecordView; tagged?: boolean } = $props();
  const id = $derived(record.id);
  const kept = $derived(id <= (session.world?.recipe.kept?.records ?? 0));
  /** A list gives its rows to other records as it is paged. */
  let amending = $derived((void id, false));
</script>

<div class="record">
  <p><Prose text={record.text} /></p>
  <p class="aside">
    <Secret is={record.secret} />
    {#each tagged ? record.tags.filter((tag) => tag !== 'secret') : [] as tag (tag)}
      <a class="chip" href={route.page === 'records' ? route.with({ tag }) : route.to('records', { tag })}>{tag}</a>
    {/each}
    {#if kept}<button class="why" aria-expanded={amending} onclick={() => (amending = !amending)}>amend</button>{/if}
    <a class="why" href={route.to('why', { record: record.id })}>why?</a>
  </p>
</div>
{#if amending && kept}
  <Amend
    label="The record's text"
    initial={plain(record.text)}
    verb="Reword"
    amendment={(text) => ({ kind: 'reword', record: id, text })}
    other={record.secret ? ['Reveal', { kind: 'reveal', record: id }] : ['Hide', { kind: 'hide', record: id }]}
    onclose={() => (amending = false)}
  />
{/if}

<style>
  button {
    height: auto;
    padding: 0;
    border: none;
    background: none;
    font-weight: inherit;
  }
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

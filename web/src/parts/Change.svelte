<!-- A property's step from one value to another. -->
<script lang="ts">
  import type { ChangeView } from '../api/types';
  import { current } from '../state/session.svelte';
  import Name from './Name.svelte';
  import Secret from './Secret.svelte';
  import Value from './Value.svelte';

  let { change, named = true }: { change: ChangeView; named?: boolean } = $props();
  const { entity, property } = $derived(change);
</script>

<span class="change">
  {#if named}<Name {...entity} />{/if}
  <code>{property}</code>
  {#if change.old && change.new}
    <span class="soft"><Value value={change.old} /> →</span> <span><Value value={change.new} /></span>
  {:else}
    <span class="soft">{change.new ? 'gains' : 'loses'}</span>
    <span><Value value={(change.new ?? change.old)!} /></span>
  {/if}
  <Secret is={current().property(entity.id, property)?.secret || current().type(entity.id)?.secret} />
</span>

<style>
  .change {
    display: inline-flex;
    flex-wrap: wrap;
    gap: 0 0.45rem;
    align-items: baseline;
    overflow-wrap: anywhere;
  }
</style>

<!-- The filter by entity. -->
<script lang="ts">
  import { read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import EntitySearch from './EntitySearch.svelte';

  const entity = $derived(route.get('entity'));
  const about = read('entity', () => (entity ? { entity } : undefined));
</script>

<div class="field">
  <span class="label">About</span>
  {#if entity}
    <button title="Remove this filter" onclick={() => route.set({ entity: null })}>
      {about.value?.entity.name ?? entity} ×
    </button>
  {:else}
    <EntitySearch label="About" hint="Anyone" onpick={(entity) => route.set({ entity })} />
  {/if}
</div>

<style>
  @media (width < 36rem) {
    button {
      overflow: hidden;
    }
  }
</style>

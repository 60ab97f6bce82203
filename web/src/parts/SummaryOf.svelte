<!-- An entity's `@summary` in the year in view, away from its own page. -->
<script lang="ts">
  import { asOf, read } from '../state/read.svelte';
  import { current } from '../state/session.svelte';
  import Summary from './Summary.svelte';

  let { entity, small = false }: { entity: string; small?: boolean } = $props();
  const view = read(
    'entity',
    () => (current().type(entity)?.hasSummary ? { entity, year: asOf() } : undefined),
    () => entity,
  );
</script>

{#if view.value?.summary}<Summary summary={view.value.summary} {entity} {small} />{/if}

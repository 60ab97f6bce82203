<script module lang="ts">
  import { route } from '../state/route.svelte';

  /** Whether a type or a property is to be listed. */
  export const listed = (it?: { internal: boolean }) => !it?.internal || route.get('internal') === 'yes';
</script>

<!-- Lets the author see what is `@internal`, if there is any. -->
<script lang="ts">
  let { among }: { among: { internal: boolean }[] } = $props();
  const shown = $derived(route.get('internal') === 'yes');
</script>

{#if among.some(({ internal }) => internal)}
  <label class="row soft unprinted">
    <input type="checkbox" checked={shown} onchange={() => route.correct({ internal: shown ? null : 'yes' })} />
    Show what is internal
  </label>
{/if}

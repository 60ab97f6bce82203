<!-- A sentence of the engine's, in which backticks mark code. -->
<script lang="ts">
  let { text }: { text: string } = $props();
</script>

<!-- prettier-ignore -->
{#each text.split(/`([^`]+)`/) as part, at (at)}{#if at % 2}<code>{part}</code>{:else}{part}{/if}{/each}

<style>
  code {
    padding: 0.05em 0.3em;
    border-radius: 4px;
    background: color-mix(in srgb, var(--edge) 22%, transparent);
  }
</style>

<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, children }: { title: string; children?: Snippet } = $props();
</script>

<header>
  <h1>{title}</h1>
  <p class="soft">{@render children?.()}</p>
</header>

<style>
  p {
    min-height: 1.5em;
    margin-top: 0.25rem;
  }
</style>

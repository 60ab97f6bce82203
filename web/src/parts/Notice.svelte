<script lang="ts">
  import type { Snippet } from 'svelte';
  import Message from './Message.svelte';

  let { title, children }: { title: string; children?: Snippet } = $props();
</script>

<div class="card stack" role="alert">
  <b><Message text={title} /></b>
  {@render children?.()}
</div>

<style>
  div {
    gap: 0.5rem;
    border-color: color-mix(in srgb, var(--thread) 35%, transparent);
    background: var(--tint);
  }
</style>

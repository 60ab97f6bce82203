<!-- Stands where there is nothing to show, and says what would put something there. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, children }: { title: string; children?: Snippet } = $props();
</script>

<div>
  <svg viewBox="0 0 120 30" width="120" height="30" fill="none" stroke="currentColor" aria-hidden="true">
    <path d="M2 22c25 6 52 2 62-8s-8-16-11-4 30 20 65 8" stroke-width="1.500" stroke-linecap="round" />
  </svg>
  <h2>{title}</h2>
  <p class="soft">{@render children?.()}</p>
</div>

<style>
  div {
    display: grid;
    gap: 0.5rem;
    justify-items: center;
    max-width: 30rem;
    margin: 0 auto;
    padding: 3rem 1rem;
    text-align: center;
  }
  svg {
    color: var(--thread);
  }
  h2::first-letter,
  p::first-letter {
    text-transform: uppercase;
  }
</style>

<script lang="ts">
  import type { Snippet } from 'svelte';
  import Message from './Message.svelte';

  interface Props {
    title: string;
    retry?: () => void;
    children?: Snippet;
    /** Buttons. */
    actions?: Snippet;
  }
  let { title, retry, children, actions }: Props = $props();
</script>

<div class="card stack" role="alert">
  <b><Message text={title} /></b>
  {@render children?.()}
  <p class="row">
    {@render actions?.()}
    {#if retry}<button onclick={() => retry()}>Try again</button>{/if}
  </p>
</div>

<style>
  div {
    gap: 0.5rem;
    border-color: color-mix(in srgb, var(--thread) 35%, transparent);
    background: var(--tint);
  }
  p:not(:has(:global(button))) {
    display: none;
  }
</style>

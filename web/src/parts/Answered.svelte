<!-- An answer, or why there is none. -->
<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';
  import type { Answer } from '../state/read.svelte';
  import Empty from './Empty.svelte';
  import Notice from './Notice.svelte';
  import Problems from './Problems.svelte';

  let { answer, children }: { answer: Answer<T>; children: Snippet<[T]> } = $props();
</script>

{#if answer.failure?.code === 'notFound'}
  <Empty title="Not in this world">{answer.failure.message}</Empty>
{:else if answer.failure}
  <Notice title={answer.failure.diagnostics.length ? 'That cannot be answered' : answer.failure.message}>
    <Problems problems={answer.failure.diagnostics} />
  </Notice>
{:else if answer.value !== undefined}
  {@render children(answer.value)}
{:else}
  <p class="soft">Reading the history…</p>
{/if}

<style>
  /* Seen only if the answer is slow. */
  p {
    animation: appear 0.3s 0.3s both;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>

<!-- An answer, or why there is none. -->
<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';
  import { type Answer, tryAgain } from '../state/read.svelte';
  import { session } from '../state/session.svelte';
  import Empty from './Empty.svelte';
  import Notice from './Notice.svelte';
  import Problems from './Problems.svelte';

  let { answer, children }: { answer: Answer<T>; children: Snippet<[T]> } = $props();
</script>

{#if answer.failure?.code === 'internal'}
  <!-- The frame tells of it. -->
{:else if answer.failure && !answer.stale}
  {const { code, message, diagnostics } = $derived(answer.failure)}
  {#if code === 'notFound'}
    <Empty title="Not in this world">{message}</Empty>
  {:else if diagnostics.length}
    <Notice title="That cannot be answered"><Problems problems={diagnostics} /></Notice>
  {:else}
    <Notice title={message} retry={tryAgain} />
  {/if}
{:else if answer.value !== undefined}
  <div class={{ stale: answer.stale }}>{@render children(answer.value)}</div>
{:else}
  <p class="soft">{session.progress ? 'Waiting for the run to end…' : 'Reading the history…'}</p>
{/if}

<style>
  div {
    display: contents;
  }
  /* Both are seen only if the answer is slow. */
  .stale > :global(*) {
    opacity: 0.35;
    transition: opacity 0.2s 0.25s;
  }
  p {
    animation: appear 0.3s 0.3s both;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>

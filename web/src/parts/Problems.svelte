<script lang="ts">
  import type { Problem } from '../api/types';
  import Message from './Message.svelte';
  import Source from './Source.svelte';

  let { problems, most = 50 }: { problems: Problem[]; most?: number } = $props();
</script>

{#if problems.length}
  <ul class="stack" aria-label="Problems">
    {#each problems.slice(0, most) as problem, at (at)}
      <li>
        <p>
          <span class="chip {problem.severity === 'error' ? 'bad' : 'warn'}">{problem.severity}</span>
          <Message text={problem.message} />
        </p>
        {#if problem.place.code}<Source place={problem.place} quoted />{/if}
        {#each [problem.label, problem.help, ...problem.notes].filter((line) => line !== null) as line, at (at)}
          <p class="soft"><Message text={line} /></p>
        {/each}
      </li>
    {/each}
    {#if problems.length > most}<li class="soft">and {problems.length - most} more</li>{/if}
  </ul>
{/if}

<style>
  ul {
    gap: 0.7rem;
  }
</style>

<script lang="ts">
  import type { Problem } from '../api/types';
  import { route } from '../state/route.svelte';
  import { settings } from '../state/settings';
  import Message from './Message.svelte';
  import Source from './Source.svelte';

  let { problems, most = 50 }: { problems: Problem[]; most?: number } = $props();

  /** The engine's help ends with an option of the command line, for which the page has a button. */
  const DROP = / To let go of .* `--drop-pending (.+)`$/;

  function drop(rule: string) {
    if (confirm(`Let go of what \`${rule}\` has scheduled? It will never happen, once you keep the years that follow.`))
      route.set({ drop: [...settings.dropPending, rule].join() });
  }
</script>

{#if problems.length}
  <ul class="stack" aria-label="Problems">
    {#each problems.slice(0, most) as problem, at (at)}
      {const pending = $derived(problem.help?.match(DROP)?.[1])}
      <li>
        <p>
          <span class="chip {problem.severity === 'error' ? 'bad' : 'warn'}">{problem.severity}</span>
          <Message text={problem.message} />
        </p>
        {#if problem.place.code}<Source place={problem.place} quoted />{/if}
        {#each [problem.label, problem.help, ...problem.notes].filter((line) => line !== null) as line, at (at)}
          <p class="soft"><Message text={line.replace(DROP, '')} /></p>
        {/each}
        {#each problem.related.filter(({ place }) => place.code) as { place, label }, at (at)}
          <p class="soft"><Message text={label} /></p>
          <Source {place} quoted />
        {/each}
        {#if pending}<button onclick={() => drop(pending)}>Drop the pending blocks</button>{/if}
      </li>
    {/each}
    {#if problems.length > most}<li class="soft">and {problems.length - most} more</li>{/if}
  </ul>
{/if}

<style>
  button {
    margin-top: 0.4rem;
  }
  ul {
    gap: 0.7rem;
  }
</style>

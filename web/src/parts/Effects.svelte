<!-- What a firing did, in order. -->
<script lang="ts">
  import type { Effect } from '../api/types';
  import Change from './Change.svelte';
  import Name from './Name.svelte';
  import Record from './Record.svelte';

  let { effects }: { effects: Effect[] } = $props();

  /** A run of changes to one entity names it once. */
  const subject = (effect?: Effect) =>
    effect?.kind === 'changed' ? effect.change.entity.id : effect?.kind === 'created' && effect.entity.id;
</script>

<ul aria-label="Effects">
  {#each effects as effect, at (at)}
    <li>
      <span class="label {effect.kind}">{{ created: 'new', changed: 'set', recorded: 'record' }[effect.kind]}</span>
      {#if effect.kind === 'created'}
        <span><Name {...effect.entity} /> <small class="soft">{effect.entity.id}</small></span>
      {:else if effect.kind === 'changed'}
        <Change change={effect.change} named={subject(effect) !== subject(effects[at - 1])} />
      {:else}
        <Record record={effect.record} />
      {/if}
    </li>
  {/each}
</ul>

<style>
  li {
    display: grid;
    grid-template-columns: 4rem minmax(0, 1fr);
    align-items: baseline;
  }
  .created {
    color: var(--good);
  }
  .recorded {
    color: var(--thread);
  }
</style>

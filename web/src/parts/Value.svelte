<script lang="ts">
  import type { ValueView } from '../api/types';
  import { figure } from '../lib/format';
  import Name from './Name.svelte';
  import Value from './Value.svelte';

  let { value }: { value: ValueView } = $props();
</script>

{#if value.kind === 'null' || (value.kind === 'set' && !value.members.length)}
  <span class="soft">{value.kind === 'null' ? 'null' : 'empty'}</span>
{:else if value.kind === 'set'}
  {#each value.members as member, at (at)}{at ? ', ' : ''}<Value value={member} />{/each}
  {#if value.more}<span class="soft">and {figure(value.more)} more</span>{/if}
{:else if value.entity}
  <Name id={value.entity} name={value.text} />
{:else}
  {value.text}
{/if}

<script lang="ts">
  import type { Segment } from '../api/types';
  import { current } from '../state/session.svelte';
  import Name from './Name.svelte';

  let { text }: { text: Segment[] } = $props();
</script>

<!-- prettier-ignore -->
<span class="prose">{#each text as part, at (at)}{#if part.entity && !current().type(part.entity)?.internal}<Name id={part.entity} name={part.text} />{:else}{part.text}{/if}{/each}</span>

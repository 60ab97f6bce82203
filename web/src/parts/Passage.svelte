<script module lang="ts">
  /** The most records that one answer holds. */
  export const PASSAGE = 1000;
</script>

<!-- A run of the records of some years. -->
<script lang="ts">
  import { read } from '../state/read.svelte';
  import Answered from './Answered.svelte';
  import RecordList from './RecordList.svelte';

  let { from, to, offset }: { from: number; to: number; offset: number } = $props();
  const records = read('records', () => ({ filter: { from, to }, offset, limit: PASSAGE }));
</script>

<Answered answer={records}>
  {#snippet children({ items })}<RecordList records={items} />{/snippet}
</Answered>

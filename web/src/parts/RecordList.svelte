<script lang="ts">
  import type { RecordView } from '../api/types';
  import Record from './Record.svelte';
  import Timeline from './Timeline.svelte';

  let { records, tagged = false }: { records: RecordView[]; tagged?: boolean } = $props();
</script>

<Timeline label="Records" items={records} year={({ year }) => year} weight={({ weight }) => weight}>
  {#snippet children(record)}<Record {record} {tagged} />{/snippet}
</Timeline>

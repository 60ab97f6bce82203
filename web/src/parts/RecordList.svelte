<script lang="ts">
  import type { RecordView } from '../api/types';
  import Record from './Record.svelte';
  import Timeline from './Timeline.svelte';

  let {
    records,
    label = 'Records',
    tagged = false,
  }: { records: RecordView[]; label?: string; tagged?: boolean } = $props();
</script>

<Timeline
  {label}
  items={records}
  year={({ date }) => date}
  weight={({ weight }) => weight}
  follows={({ id }, kept) => id > kept.records}
>
  {#snippet children(record)}<Record {record} {tagged} />{/snippet}
</Timeline>

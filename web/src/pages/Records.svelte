<script lang="ts">
  import { counted } from '../lib/format';
  import Answered from '../parts/Answered.svelte';
  import Empty from '../parts/Empty.svelte';
  import Field from '../parts/Field.svelte';
  import Filters from '../parts/Filters.svelte';
  import Heading from '../parts/Heading.svelte';
  import Pager from '../parts/Pager.svelte';
  import RecordList from '../parts/RecordList.svelte';
  import { filtering, paging, read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';

  const SIZE = 50;
  const { story, status } = $derived(current());
  const tag = $derived(route.get('tag'));
  const hidden = $derived(route.get('secrets') === 'no');
  const records = read('records', () => ({
    filter: {
      ...filtering(),
      tags: tag ? [tag] : undefined,
      minWeight: route.number('weight'),
      text: route.get('text'),
      secrets: !hidden,
    },
    newestFirst: route.get('order') === 'down',
    ...paging(SIZE),
  }));
  const total = $derived(records.value?.total ?? status.records);
</script>

<div class="page">
  <Heading title="Records">
    {#if total < status.records}
      {counted(total, 'record')} of {status.records.toLocaleString('en')}. <a href={route.to('records')}>Show all</a>
    {:else}
      {counted(total, 'record')}
    {/if}
  </Heading>
  <Filters>
    <Field label="Text" name="text" hint="Any words" />
    <Field label="Min weight" name="weight" type="number" hint="Any" />
  </Filters>
  <div class="row apart">
    <nav class="tabs" aria-label="Tags">
      {#each story.tags.length ? [undefined, ...story.tags] : [] as each (each)}
        <a href={route.with({ tag: each })} aria-current={each === tag}>{each ?? 'All tags'}</a>
      {/each}
    </nav>
    <label class="row soft">
      <input type="checkbox" checked={hidden} onchange={() => route.set({ secrets: hidden ? null : 'no' })} />Hide
      secrets
    </label>
  </div>
  <Answered answer={records}>
    {#snippet children(list)}
      {#if list.total}
        <RecordList records={list.items} tagged />
        <Pager {list} size={SIZE} />
      {:else if status.records}
        <Empty title="No record fits"><a href={route.to('records')}>Clear the filters</a></Empty>
      {:else}
        <Empty title="Nothing is recorded yet">A rule writes history with <code>record('…')</code>.</Empty>
      {/if}
    {/snippet}
  </Answered>
</div>

<!-- An entity's records or its changes, up to the year in view. -->
<script lang="ts">
  import { figure } from '../lib/format';
  import { changesetLink } from '../state/links';
  import { asOf, paging, read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import Answered from './Answered.svelte';
  import Change from './Change.svelte';
  import Empty from './Empty.svelte';
  import Pager from './Pager.svelte';
  import RecordList from './RecordList.svelte';
  import Timeline from './Timeline.svelte';

  let { entity }: { entity: string } = $props();

  const SIZE = 50;
  const showsChanges = $derived(route.get('show') === 'changes');
  /** The list that is not shown is only counted. */
  const part = (shown: boolean) => (shown ? paging(SIZE) : { limit: 1 });
  const records = read('records', () => ({ filter: { entity, to: asOf() }, ...part(!showsChanges) }));
  const changes = read('changes', () => ({ entity, to: asOf(), ...part(showsChanges) }));
  const until = $derived(asOf() === undefined ? '' : ` by ${asOf()}`);
</script>

<section class="stack" aria-label="History">
  <nav class="tabs" aria-label="History">
    <a href={route.with({ show: null })} aria-current={!showsChanges}>
      Records <small>{figure(records.value?.total ?? 0)}</small>
    </a>
    <a href={route.with({ show: 'changes' })} aria-current={showsChanges}>
      Changes <small>{figure(changes.value?.total ?? 0)}</small>
    </a>
  </nav>
  {#if showsChanges}
    <Answered answer={changes}>
      {#snippet children(list)}
        <Timeline label="Changes" items={list.items} year={({ year }) => year}>
          {#snippet children(change)}
            <p class="row apart">
              <Change {change} named={false} /><a class="why" href={changesetLink(change.firing)}>{change.rule}</a>
            </p>
          {/snippet}
        </Timeline>
        <Pager {list} size={SIZE} />
        {#if !list.total}<Empty title="No changes{until}">No rule has set any of its properties.</Empty>{/if}
      {/snippet}
    </Answered>
  {:else}
    <Answered answer={records}>
      {#snippet children(list)}
        <RecordList records={list.items} />
        <Pager {list} size={SIZE} />
        {#if !list.total}
          <Empty title="No records{until}">
            A record that names it would be here. <a href={route.with({ show: 'changes' })}>See its changes</a>.
          </Empty>
        {/if}
      {/snippet}
    </Answered>
  {/if}
</section>

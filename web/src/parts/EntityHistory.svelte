<!-- An entity's records or its changes, up to the year in view. -->
<script lang="ts">
  import type { Years } from '../api/types';
  import { figure } from '../lib/format';
  import { changesetLink } from '../state/links';
  import { asOf, paging, read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';
  import Answered from './Answered.svelte';
  import Change from './Change.svelte';
  import Empty from './Empty.svelte';
  import Pager from './Pager.svelte';
  import RecordList from './RecordList.svelte';
  import Timeline from './Timeline.svelte';

  let { entity, period }: { entity: string; period: Years | null } = $props();

  const [SIZE, DEEDS] = [50, 3];
  /** A period opens with all that happened in it, since few records name it. */
  const usual = $derived(period ? 'years' : 'records');
  const show = $derived(['records', 'changes'].find((list) => list === route.get('show')) ?? usual);
  /** The lists that are not shown are only counted. */
  const part = (list: string) => (list === show ? paging(SIZE) : { limit: 1 });
  const records = read('records', () => ({ filter: { entity, to: asOf() }, ...part('records') }));
  const changes = read('changes', () => ({ entity, to: asOf(), ...part('changes') }));
  const years = read('records', () => {
    const to = Math.min(period?.to ?? Infinity, asOf() ?? current().status.year);
    return period ? { filter: { from: period.from, to }, ...part('years') } : undefined;
  });
  const tabs = $derived([
    ...(period ? [{ list: 'years', label: 'Its years', total: years.value?.total }] : []),
    { list: 'records', label: period ? 'Mentions' : 'Records', total: records.value?.total },
    { list: 'changes', label: 'Changes', total: changes.value?.total },
  ]);
  const until = $derived(asOf() === undefined ? '' : ` by ${asOf()}`);

  /** The heaviest records of a life that is too long to take in at a glance. */
  const isLong = $derived(!period && (records.value?.total ?? 0) > 3 * DEEDS);
  const heavy = read('records', () =>
    isLong ? { filter: { entity, to: asOf(), minWeight: 2 }, limit: 500 } : undefined,
  );
  const deeds = $derived(heavy.value?.items.toSorted((a, b) => b.weight - a.weight).slice(0, DEEDS) ?? []);
</script>

<section class="stack" aria-label="History">
  {#if deeds.length}
    <div class="card">
      <h2 class="label">Remembered for</h2>
      <RecordList label="Turning points" records={deeds.toSorted((a, b) => a.id - b.id)} />
    </div>
  {/if}
  <nav class="tabs" aria-label="History">
    {#each tabs as { list, label, total } (list)}
      <a href={route.with({ show: list === usual ? null : list })} aria-current={list === show}>
        {label}
        {#if total !== undefined}<small>{figure(total)}</small>{/if}
      </a>
    {/each}
  </nav>
  {#if show === 'changes'}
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
    <Answered answer={show === 'years' ? years : records}>
      {#snippet children(list)}
        <RecordList records={list.items} />
        <Pager {list} size={SIZE} />
        {#if !list.total}
          <Empty title="No records{until}">
            A record {show === 'years' ? 'of its years' : 'that names it'} would be here.
            <a href={route.with({ show: 'changes' })}>See its changes</a>.
          </Empty>
        {/if}
      {/snippet}
    </Answered>
  {/if}
</section>

<!-- All the firings, or with a subject, the whole of one. -->
<script lang="ts">
  import { counted, figure } from '../lib/format';
  import Answered from '../parts/Answered.svelte';
  import Effects from '../parts/Effects.svelte';
  import Empty from '../parts/Empty.svelte';
  import Filters from '../parts/Filters.svelte';
  import Firing from '../parts/Firing.svelte';
  import Heading from '../parts/Heading.svelte';
  import Pager from '../parts/Pager.svelte';
  import Timeline from '../parts/Timeline.svelte';
  import { changesetLink } from '../state/links';
  import { filtering, paging, read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';
  import { entitle } from '../state/title.svelte';

  const [FIRINGS, EFFECTS] = [20, 100];
  const all = read('firings', () =>
    route.subject ? undefined : { filter: filtering(), newestFirst: route.get('order') === 'down', ...paging(FIRINGS) },
  );
  const one = read('firing', () => (route.subject ? { id: Number(route.subject), ...paging(EFFECTS) } : undefined));
  entitle(() => one.value && `${one.value.firing.rule} in ${one.value.firing.year}`);
</script>

<div class="page narrow">
  {#if route.subject}
    <Answered answer={one}>
      {#snippet children({ firing, effects, total })}
        <Heading title="A changeset of {current().when(firing) === 'start' ? 'the start' : firing.year}">
          {counted(total, 'effect')}.
          <a href={route.to('changesets', { from: firing.year, to: firing.year })}>All of that year</a>
          · <a href={route.to('changesets', { rule: firing.rule })}>All of this rule</a>
        </Heading>
        <div class="card stack">
          <Firing {firing} />
          {#if firing.doc}<p class="soft">{firing.doc}</p>{/if}
          <Effects {effects} />
          {#if !total}<p class="soft">It changed nothing itself, but led to firings that did.</p>{/if}
        </div>
        <Pager list={{ total, ...paging(EFFECTS) }} size={EFFECTS} />
      {/snippet}
    </Answered>
  {:else}
    <Heading title="Changesets">
      {#if all.value}{counted(all.value.total, 'firing')}, each with what it changed and recorded{/if}
    </Heading>
    <Filters />
    <Answered answer={all}>
      {#snippet children(list)}
        {#if list.total}
          <Timeline label="Changesets" items={list.items} year={({ firing }) => current().when(firing)}>
            {#snippet children({ firing, effects, total })}
              <div class="changeset">
                <Firing {firing} />
                <Effects {effects} />
                {#if total > effects.length}<a href={changesetLink(firing.id)}>
                    and {figure(total - effects.length)} more
                  </a>{/if}
              </div>
            {/snippet}
          </Timeline>
          <Pager {list} size={FIRINGS} />
        {:else if current().status.firings}
          <Empty title="No changeset fits"><a href={route.to('changesets')}>Clear the filters</a></Empty>
        {:else}
          <Empty title="Nothing has changed yet">
            An event runs if it has <code>@start</code> or a <code>@frequency</code>.
          </Empty>
        {/if}
      {/snippet}
    </Answered>
  {/if}
</div>

<style>
  .changeset {
    padding-bottom: 0.6rem;
  }
</style>

<!-- A chapter of the chronicle with all its records, to read through or to print. -->
<script lang="ts">
  import { chapterYears, counted } from '../lib/format';
  import Answered from '../parts/Answered.svelte';
  import Empty from '../parts/Empty.svelte';
  import Name from '../parts/Name.svelte';
  import Pager from '../parts/Pager.svelte';
  import Passage, { PASSAGE } from '../parts/Passage.svelte';
  import SummaryOf from '../parts/SummaryOf.svelte';
  import { paging, read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';
  import { entitle } from '../state/title.svelte';

  /** Some hundred sheets of paper. More on one page would hold a browser up. */
  const SIZE = 5 * PASSAGE;
  const number = $derived(Math.min(Math.max(1, parseInt(route.subject) || 1), 2 ** 31));
  const first = $derived(Math.max(1, number - 1));
  const near = read('chronicle', () => ({ offset: first - 1, limit: 3 }));
  const at = (number: number) => (number < first ? undefined : near.value?.items.at(number - first));
  const chapter = $derived(at(number));
  entitle(() => chapter?.title);

  const { offset } = $derived(paging(SIZE));
  const passages = $derived(Math.max(0, Math.ceil(Math.min((chapter?.records ?? 0) - offset, SIZE) / PASSAGE)));
</script>

<div class="page narrow">
  <Answered answer={near}>
    {#snippet children({ total })}
      {#if chapter}
        {const { title, period, from, to, records, continued } = $derived(chapter)}
        <header class="row apart fields">
          <div>
            <p class="label"><a href={route.to('')}>{current().title}</a> · chapter {number} of {total}</p>
            <h1>
              {#if period}<Name id={period} name={title} />{:else}{title}{/if}{continued ? ', continued' : ''}
            </h1>
            <p class="prose soft">
              {[chapterYears(chapter, current().status.year), counted(records, 'record')].filter(Boolean).join(' · ')}
            </p>
            {#if period}<SummaryOf entity={period} />{/if}
          </div>
          <div class="row">
            <a class="button" href={route.to('records', { from, to })}>Filter</a>
            <button onclick={() => print()}>Print</button>
          </div>
        </header>
        <div>
          {#each { length: passages }, nth (nth)}<Passage {from} {to} offset={offset + nth * PASSAGE} />{/each}
        </div>
        <Pager list={{ total: records, offset }} size={SIZE} />
        <nav class="row apart unprinted" aria-label="Chapters">
          {#each [number - 1, number + 1] as other (other)}
            {const title = $derived(at(other)?.title)}
            <span>
              {#if title}<a href={route.to(`chapter/${other}`)}>{other < number ? `← ${title}` : `${title} →`}</a>{/if}
            </span>
          {/each}
        </nav>
      {:else}
        <Empty title="Not in this world">
          <a href={route.to('')}>The chronicle</a> has {counted(total, 'chapter')}.
        </Empty>
      {/if}
    {/snippet}
  </Answered>
</div>

<style>
  h1 :global(a.name) {
    color: inherit;
  }
</style>

<script lang="ts">
  import Chart from '../chart/Chart.svelte';
  import { chapterYears, counted, figure } from '../lib/format';
  import Answered from '../parts/Answered.svelte';
  import Empty from '../parts/Empty.svelte';
  import Name from '../parts/Name.svelte';
  import Pager from '../parts/Pager.svelte';
  import Problems from '../parts/Problems.svelte';
  import RecordList from '../parts/RecordList.svelte';
  import Secret from '../parts/Secret.svelte';
  import SummaryOf from '../parts/SummaryOf.svelte';
  import TaleTitles from '../parts/TaleTitles.svelte';
  import { paging, read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';
  import { settings } from '../state/settings';

  const CHAPTERS = 15;
  const { status, story, mainType, recipe } = $derived(current());
  const chronicle = read('chronicle', () => paging(CHAPTERS));
  const population = read('series', () => mainType && { measures: [{ typeName: mainType.name }], points: 120 });
  const counts = $derived(Object.entries(status.entities).filter(([type]) => !current().type(type)?.internal));
</script>

<div class="page">
  <header>
    <p class="label">The chronicle of</p>
    <h1 class={{ untitled: !status.title }}>{current().title}</h1>
    <SummaryOf entity="Time:1" />
    <p class="prose soft">
      {counted(status.years, 'year')} from {status.firstYear} to {status.year}, told in {counted(
        status.records,
        'record',
      )}. {#if recipe.kept}<a href={route.to('canon')}>Canon up to {recipe.kept.year}</a>, and then seed{:else}Seed{/if}
      {recipe.request.seed}.
    </p>
  </header>
  {#if status.titleFault}<div class="card"><Problems problems={[status.titleFault]} /></div>{/if}

  <div class="columns">
    <div class="stack chapters">
      <Answered answer={chronicle}>
        {#snippet children(chapters)}
          {#each chapters.items as chapter, at (chapter.from)}
            {const { title, period, periodYears, from, turningPoints } = $derived(chapter)}
            <section class="stack">
              <div class="row apart heading">
                <h2>
                  {#if period}<Name id={period} name={title} />{:else}{title}{/if}
                  {#if periodYears}
                    <small class="soft">{chapterYears(chapter, status.year)}</small>
                  {/if}
                  <Secret is={current().type(period)?.secret} />
                  {#if recipe.kept && from > recipe.kept.year}<span class="chip">not kept</span>{/if}
                </h2>
                {#if chapter.records}
                  <a href={route.to(`chapter/${chapters.offset + at + 1}`)}>
                    Read {chapter.records > 1 ? 'all' : ''}
                    {counted(chapter.records, 'record')}
                  </a>
                {:else}
                  <span class="soft">Nothing is recorded</span>
                {/if}
              </div>
              <RecordList records={turningPoints.length ? turningPoints : chapter.opening} />
            </section>
          {:else}
            <Empty title="Nothing is recorded yet">
              A rule writes history with <code>record('…')</code>. <a href={route.to('story')}>Add one to the story</a>,
              <a href={route.with({ years: settings.years + 100 })}>run more years</a>, or
              <a href={route.to('rules')}>see which rules ran</a>.
            </Empty>
          {/each}
          <Pager list={chapters} size={CHAPTERS} />
        {/snippet}
      </Answered>
    </div>

    {#if mainType}
      <aside class="stack">
        <TaleTitles />
        <section class="card stack">
          <div class="row apart">
            <h2 class="label">{story.population ? 'Population' : mainType.name}</h2>
            <a class="why" href={route.to('statistics')}>more charts</a>
          </div>
          <Answered answer={population}>
            {#snippet children({ years, series })}<Chart
                title="Population"
                {years}
                lines={series}
                height={150}
              />{/snippet}
          </Answered>
        </section>
        <section class="card">
          <h2 class="label">All that ever were</h2>
          <ul>
            {#each counts as [type, count] (type)}
              <li class="row apart">
                <span>
                  <a href={route.to('entities', { type })}>{type}</a>
                  <Secret is={current().type(type)?.secret} />
                </span>
                <span class="number">{figure(count ?? 0)}</span>
              </li>
            {/each}
          </ul>
        </section>
      </aside>
    {/if}
  </div>
</div>

<style>
  h1 {
    margin-bottom: 0.3rem;
    font-size: clamp(2.2rem, 6vw, 3.2rem);
  }
  .untitled {
    text-transform: capitalize;
  }
  .columns {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 20rem;
    gap: 2rem 3rem;
    align-items: start;
    margin-top: 0.5rem;
  }
  .chapters {
    gap: 2rem;
  }
  section {
    gap: 0.5rem;
  }
  .heading {
    align-items: baseline;
    padding-bottom: 0.4rem;
    border-bottom: 1px solid var(--line);
  }
  :is(h1, h2)::first-letter {
    text-transform: uppercase;
  }
  small {
    font-size: 0.9rem;
    font-weight: 400;
  }
  aside {
    position: sticky;
    top: 1rem;
    max-height: calc(100dvh - 2rem);
    overflow-y: auto;
  }
  li {
    padding-top: 0.3rem;
  }
  @media (width < 56rem) {
    .columns {
      grid-template-columns: minmax(0, 1fr);
    }
    aside {
      max-height: none;
    }
  }
</style>

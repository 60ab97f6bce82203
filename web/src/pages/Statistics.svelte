<script lang="ts">
  import Chart from '../chart/Chart.svelte';
  import Answered from '../parts/Answered.svelte';
  import Empty from '../parts/Empty.svelte';
  import Field from '../parts/Field.svelte';
  import Heading from '../parts/Heading.svelte';
  import Secret from '../parts/Secret.svelte';
  import { read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';
  import { entitle } from '../state/title.svelte';

  const { story, status, mainType } = $derived(current());
  const types = $derived(story.types.filter(({ name }) => name !== 'Time'));
  const type = $derived(current().type(route.get('type')) ?? mainType ?? types.at(0));
  const properties = $derived(type?.properties.filter(({ name }) => name !== 'name') ?? []);
  const property = $derived(
    properties.find(({ name }) => name === route.get('property')) ?? (type?.singleton ? properties.at(0) : undefined),
  );
  const numeric = $derived(!!property && !property.set && ['number', 'float', 'percentage'].includes(property.kind));
  const query = $derived(route.get('q'));
  const title = $derived(query ?? [type?.name, property?.name].filter(Boolean).join(' · '));
  const years = $derived({ from: route.whole('from'), to: route.whole('to') });

  /** An expression may read every entity in every year, so in a large world a few years are drawn first. */
  const large = $derived(Object.values(status.entities).some((count = 0) => count > 50_000));
  const sketch = read(
    'series',
    () => (query && large ? { measures: [{ query }], ...years, points: 12 } : undefined),
    () => title,
  );
  const chart = read(
    'series',
    () => {
      const aggregate = numeric ? route.get('aggregate') : undefined;
      const own = type && {
        typeName: type.name,
        property: property?.name,
        aggregate,
        living: route.get('who') !== 'all',
      };
      const measure = query ? { query } : own;
      return measure && { measures: [measure], ...years, points: large ? 200 : 1001 };
    },
    () => title,
  );
  const shown = $derived(sketch.value && !chart.value && !chart.failure ? sketch : chart);
  const counted = $derived(types.filter(({ singleton }) => !singleton).slice(0, 16));
  const counts = read('series', () =>
    counted.length ? { measures: counted.map(({ name }) => ({ typeName: name })), ...years, points: 80 } : undefined,
  );
  entitle(() => title);
</script>

<div class="page">
  <Heading title="Statistics">Any type or property, over the years</Heading>
  {#if type}
    <div class="stack choices">
      <nav class="tabs" aria-label="Types">
        {#each types as { name } (name)}
          <a href={route.to('statistics', { type: name, ...years })} aria-current={!query && name === type.name}>
            {name}
          </a>
        {/each}
      </nav>
      <nav class="tabs" aria-label="Properties">
        {#each type.singleton ? properties : [undefined, ...properties] as each (each?.name)}
          <a href={route.with({ property: each?.name, q: null })} aria-current={!query && each === property}>
            {each?.name ?? 'How many'}
          </a>
        {/each}
      </nav>
    </div>
    <section class="card stack" aria-label="Chart">
      <div class="row apart fields">
        <h2>{title} <Secret is={!query && (type.secret || property?.secret)} /></h2>
        <div class="row fields">
          {#if numeric && !query && !type.singleton}
            <Field
              label="Measure"
              name="aggregate"
              options={[
                ['', 'Average'],
                ['sum', 'Sum'],
                ['min', 'Lowest'],
                ['max', 'Highest'],
              ]}
            />
          {/if}
          {#if type.alive && !query}<Field
              label="Among"
              name="who"
              options={[
                ['', 'The living'],
                ['all', 'The dead too'],
              ]}
            />{/if}
          <Field label="From" name="from" type="number" hint={status.firstYear} />
          <Field label="To" name="to" type="number" hint={status.year} />
        </div>
      </div>
      <Answered answer={shown}>
        {#snippet children({ years, series })}
          {#if years.length}
            <Chart {title} {years} lines={series} height={280} />
          {:else}
            <Empty title="No years to chart">This world runs from {status.firstYear} to {status.year}.</Empty>
          {/if}
        {/snippet}
      </Answered>
      <label class="field">
        <span class="label">Or chart any expression</span>
        <input
          value={query ?? ''}
          placeholder={chart.value?.series[0]?.query}
          spellcheck="false"
          onchange={(event) => route.set({ q: event.currentTarget.value.trim() })}
        />
      </label>
    </section>
    {#if counts.value?.years.length}
      <div class="small">
        {#each counts.value.series as line, at (at)}
          <section class="card">
            <h2 class="label">
              <a href={route.to('statistics', { type: counted[at]?.name, ...years })}>{counted[at]?.name}</a>
            </h2>
            <Chart title={line.label} years={counts.value.years} lines={[line]} height={110} />
          </section>
        {/each}
      </div>
    {/if}
  {:else}
    <Empty title="There is nothing to count">Declare a kind of thing with <code>entity Person {'{ … }'}</code>.</Empty>
  {/if}
</div>

<style>
  .choices {
    gap: 0.5rem;
  }
  [aria-label='Properties'] a {
    padding-block: 0.15rem;
    font-size: 0.82rem;
  }
  input {
    font: 0.82rem var(--mono);
  }
  .small {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr));
    gap: 1rem;
  }
</style>

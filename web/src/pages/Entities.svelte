<script lang="ts">
  import { counted, figure } from '../lib/format';
  import Answered from '../parts/Answered.svelte';
  import Bookkeeping, { listed } from '../parts/Bookkeeping.svelte';
  import Empty from '../parts/Empty.svelte';
  import EntityTable, { ROWS } from '../parts/EntityTable.svelte';
  import Field from '../parts/Field.svelte';
  import Heading from '../parts/Heading.svelte';
  import YearSlider from '../parts/YearSlider.svelte';
  import { asOf, paging, read, sorting } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';
  import { entitle } from '../state/title.svelte';

  const { story, status, mainType } = $derived(current());
  const type = $derived(current().type(route.get('type')) ?? mainType);
  const types = $derived(
    story.types.filter((it) => listed(it) || it === type).sort((a, b) => +a.singleton - +b.singleton),
  );
  const search = $derived(route.get('name'));
  const table = read(
    'entities',
    () => type && { typeName: type.name, search, year: asOf(), sort: sorting(), ...paging(ROWS) },
    () => type?.name,
  );
  const past = read('counts', () => (asOf() === undefined ? undefined : { year: asOf() }));
  const counts = $derived(asOf() === undefined ? status.entities : past.value?.entities);
  entitle(() => type?.name);
</script>

<div class="page">
  <Heading title="Entities">
    {#if table.value}{counted(table.value.rows.total, 'entity', 'entities')}{asOf() === undefined
        ? ''
        : ` by ${asOf()}`}{/if}{type?.doc ? `. ${type.doc}` : ''}
  </Heading>
  {#if type}
    <nav class="tabs" aria-label="Types">
      {#each types as { name, singleton } (name)}
        <a
          href={route.to('entities', { type: name, year: asOf(), internal: route.get('internal') })}
          aria-current={name === type.name}
        >
          {name}
          {#if !singleton && counts}<small>{figure(counts[name] ?? 0)}</small>{/if}
        </a>
      {/each}
    </nav>
    <search class="card row fields">
      <Field label="Name" name="name" hint="Now or formerly" />
      <div class="slider"><YearSlider /></div>
      <Bookkeeping among={[...story.types, ...type.properties]} />
    </search>
    <Answered answer={table}>
      {#snippet children(table)}
        {#if table.rows.total}
          <EntityTable {table} />
        {:else}
          <Empty title="No {type.name} {search ? 'has that name' : 'yet'}">
            {#if search}Try fewer letters, or another type.{:else}A rule makes one with <code>
                create {type.name} $x
              </code>.{/if}
          </Empty>
        {/if}
      {/snippet}
    </Answered>
  {:else}
    <Empty title="This story has no entities">Declare a kind of thing with <code>entity Person {'{ … }'}</code>.</Empty>
  {/if}
</div>

<style>
  .slider {
    flex: 3 1 18rem;
  }
</style>

<script lang="ts">
  import Amend from '../canon/Amend.svelte';
  import { figure } from '../lib/format';
  import Locator from '../map/Locator.svelte';
  import Answered from '../parts/Answered.svelte';
  import Bookkeeping, { listed } from '../parts/Bookkeeping.svelte';
  import EntityHistory from '../parts/EntityHistory.svelte';
  import Kindred from '../parts/Kindred.svelte';
  import Name from '../parts/Name.svelte';
  import Problems from '../parts/Problems.svelte';
  import Secret from '../parts/Secret.svelte';
  import Summary from '../parts/Summary.svelte';
  import TaleTitles from '../parts/TaleTitles.svelte';
  import Value from '../parts/Value.svelte';
  import YearSlider from '../parts/YearSlider.svelte';
  import { familyLink } from '../state/links';
  import { asOf, read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';
  import { entitle } from '../state/title.svelte';

  const view = read('entity', () => ({ entity: route.subject, year: asOf() }));
  entitle(() => view.value?.entity.name);
  const kept = $derived(current().recipe.kept);
  let renaming = $derived((void route.subject, false));
</script>

<div class="page">
  <Answered answer={view}>
    {#snippet children({ entity, typeName, exists, life, summary, properties, displays, fault })}
      {const type = $derived(current().type(typeName))}
      {const isBorn = $derived(current().isBorn(typeName))}
      <header class="row apart">
        <div>
          <p class="label">
            <a href={route.to('entities', { type: typeName, year: asOf() })}>{typeName}</a>
            {entity.id.split(':')[1]}
          </p>
          <h1>
            {entity.name}
            <Secret is={type?.secret} />{#if type?.internal}<span class="chip">internal</span>{/if}
          </h1>
          <p class="prose soft dates">
            {current().dates(typeName, life)}{isBorn && life.alive && asOf() === undefined ? ', living' : ''}
          </p>
          {#if summary}<Summary {summary} entity={entity.id} />{/if}
          {#if type?.hasFamily}<Kindred entity={entity.id} />{/if}
        </div>
        <div class="row">
          {#if type?.hasFamily}<a class="button" href={familyLink(entity.id)}>Family tree</a>{/if}
          <a class="button" href={route.to('changesets', { entity: entity.id, to: asOf() })}>Changesets</a>
          <a class="button" href={route.to('why', { entity: entity.id })}>Origin</a>
          {#if kept && (life.created ?? kept.year) <= kept.year}
            <button aria-expanded={renaming} onclick={() => (renaming = !renaming)}>Rename</button>
          {/if}
        </div>
      </header>
      {#if renaming && kept}
        <Amend
          label="The name that it has always had"
          initial={entity.name}
          verb="Rename in all of history"
          amendment={(name) => ({ kind: 'rename', entity: entity.id, name })}
          onclose={() => (renaming = false)}
        />
      {/if}
      <div class="card unprinted"><YearSlider from={life.created} /></div>

      <div class="columns">
        <EntityHistory entity={entity.id} period={life.period} />
        <div class="stack">
          {#if type?.onMap}<Locator entity={entity.id} />{/if}
          <TaleTitles entity={entity.id} />
          {#each displays.filter(({ total }) => total) as { label, secret, items, total }, at (at)}
            <section class="card" aria-label={label}>
              <h2 class="label">{label} <Secret is={secret} /></h2>
              <ul>
                {#each items as item (item.id)}<li><Name {...item} /></li>{/each}
                {#if total > items.length}<li class="soft">and {figure(total - items.length)} more</li>{/if}
              </ul>
            </section>
          {/each}
          {#if fault}<div class="card"><Problems problems={[fault]} /></div>{/if}
          <section class="card" aria-label="Properties">
            <h2 class="label">Properties{asOf() === undefined ? '' : ` in ${asOf()}`}</h2>
            {#if !exists}<p class="soft">It does not exist until {life.created}.</p>{/if}
            <dl>
              {#each properties.filter( ({ name }) => listed(current().property(typeName, name)) ) as { name, value } (name)}
                {const property = $derived(current().property(typeName, name))}
                <div>
                  <dt title={property?.doc}><code class="soft">{name}</code></dt>
                  <dd><Value {value} /> <Secret is={property?.secret} /></dd>
                  <!-- The engine explains the present value only. -->
                  {#if asOf() === undefined}
                    <dd><a class="why" href={route.to('why', { entity: entity.id, property: name })}>why?</a></dd>
                  {/if}
                </div>
              {/each}
            </dl>
            <Bookkeeping among={type?.properties ?? []} />
          </section>
        </div>
      </div>
    {/snippet}
  </Answered>
</div>

<style>
  h1::first-letter,
  .dates::first-letter {
    text-transform: uppercase;
  }
  .columns {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 23rem;
    gap: 1.5rem 2.5rem;
  }
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    column-gap: 0.9rem;
  }
  dl div {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: baseline;
    padding: 0.3rem 0;
  }
  dl div + div {
    border-top: 1px solid var(--line);
  }
  ul {
    max-height: 18rem;
    overflow-y: auto;
  }
  li {
    padding-top: 0.25rem;
  }
  @media (width < 56rem) {
    .columns {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>

<script lang="ts">
  import { figure, span } from '../lib/format';
  import Answered from '../parts/Answered.svelte';
  import EntityHistory from '../parts/EntityHistory.svelte';
  import Name from '../parts/Name.svelte';
  import Problems from '../parts/Problems.svelte';
  import Secret from '../parts/Secret.svelte';
  import Value from '../parts/Value.svelte';
  import YearSlider from '../parts/YearSlider.svelte';
  import { familyLink } from '../state/links';
  import { asOf, read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';

  const view = read('entity', () => ({ entity: route.subject, year: asOf() }));
</script>

<div class="page">
  <Answered answer={view}>
    {#snippet children({ entity, typeName, exists, life, properties, displays, fault })}
      {const type = $derived(current().type(typeName))}
      <header class="row apart">
        <div>
          <p class="label">
            <a href={route.to('entities', { type: typeName })}>{typeName}</a>
            {entity.id.split(':')[1]}
          </p>
          <h1>{entity.name} <Secret is={type?.secret} /></h1>
          <p class="prose soft">
            {#if life.alive !== null && life.born !== null}{life.died === null
                ? `Born in ${life.born}`
                : span(life.born, life.died)}{life.alive ? ', living' : ''}{:else if life.created !== null}Since {life.created}{/if}
          </p>
        </div>
        <div class="row">
          {#if type?.hasFamily}<a class="button" href={familyLink(entity.id)}>Family tree</a>{/if}
          <a class="button" href={route.to('changesets', { entity: entity.id })}>Changesets</a>
          <a class="button" href={route.to('why', { entity: entity.id })}>Origin</a>
        </div>
      </header>
      <div class="card"><YearSlider from={life.created} /></div>

      <div class="columns">
        <div class="stack">
          <section class="card" aria-label="Properties">
            <h2 class="label">Properties{asOf() === undefined ? '' : ` in ${asOf()}`}</h2>
            {#if !exists}<p class="soft">It does not exist until {life.created}.</p>{/if}
            <dl>
              {#each properties as { name, value } (name)}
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
          </section>
          {#each displays as { label, secret, items, total }, at (at)}
            <section class="card" aria-label={label}>
              <h2 class="label">{label} <Secret is={secret} /></h2>
              <ul>
                {#each items as item (item.id)}<li><Name {...item} /></li>{:else}<li class="soft">None</li>{/each}
                {#if total > items.length}<li class="soft">and {figure(total - items.length)} more</li>{/if}
              </ul>
            </section>
          {/each}
          {#if fault}<div class="card"><Problems problems={[fault]} /></div>{/if}
        </div>
        <EntityHistory entity={entity.id} />
      </div>
    {/snippet}
  </Answered>
</div>

<style>
  h1::first-letter {
    text-transform: uppercase;
  }
  .columns {
    display: grid;
    grid-template-columns: 23rem minmax(0, 1fr);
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

<script lang="ts">
  import Tree from '../family/Tree.svelte';
  import Answered from '../parts/Answered.svelte';
  import Empty from '../parts/Empty.svelte';
  import EntitySearch from '../parts/EntitySearch.svelte';
  import Field from '../parts/Field.svelte';
  import SummaryOf from '../parts/SummaryOf.svelte';
  import { entityLink } from '../state/links';
  import { read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';
  import { entitle } from '../state/title.svelte';

  const USUAL = 2;
  const DEPTHS = [USUAL, 0, 1, 3, 4, 5, 6]
    .sort()
    .map((depth): [string, string] => [depth === USUAL ? '' : `${depth}`, `${depth}`]);
  const depth = (name: string) => Math.max(0, Math.min(route.whole(name) ?? USUAL, 6));

  const { story, status } = $derived(current());
  const types = $derived(story.types.filter(({ hasFamily }) => hasFamily));
  const type = $derived(types.find(({ name }) => status.entities[name]));
  /** With nobody chosen, someone from the middle of the history is likeliest to have both forebears and heirs. */
  const entity = $derived(route.subject || (type && `${type.name}:${Math.ceil(status.entities[type.name]! / 2)}`));
  const family = read('family', () => (entity ? { entity, up: depth('up'), down: depth('down') } : undefined));
  const focus = $derived(family.value?.people[0].entity);
  entitle(() => focus?.name);
  const link = (id: string) => route.to(`family/${id}`, { up: route.get('up'), down: route.get('down') });
</script>

<div class="page">
  {#if entity}
    <header class="row apart fields">
      <div>
        <p class="label">The family of</p>
        <h1>
          {#if focus}<a href={entityLink(focus.id)}>{focus.name}</a>{:else}…{/if}
        </h1>
        <SummaryOf {entity} small />
      </div>
      <div class="row fields">
        <EntitySearch
          label="Whose family"
          hint="Someone else"
          typeName={types.length === 1 ? type?.name : undefined}
          onpick={(id) => (location.hash = link(id))}
        />
        <Field label="Ancestors" name="up" options={DEPTHS} />
        <Field label="Descendants" name="down" options={DEPTHS} />
      </div>
    </header>
    <Answered answer={family}>
      {#snippet children(family)}<Tree {family} up={depth('up')} down={depth('down')} {link} />{/snippet}
    </Answered>
  {:else}
    <Empty title="This world has no families">
      {#if types.length}No {types[0].name} has been created yet.{:else}
        Give a type the properties <code>parent1</code>, <code>parent2</code> and <code>partner</code>, or name your own
        with
        <code>@parents</code> and <code>@partner</code>.
      {/if}
    </Empty>
  {/if}
</div>

<style>
  .page {
    gap: 0.8rem;
    padding-block: 1.3rem 1rem;
  }
  h1 a {
    color: inherit;
  }
</style>

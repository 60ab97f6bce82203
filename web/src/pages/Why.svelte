<!-- The chain of causes behind a record, an entity or a property's value. -->
<script lang="ts">
  import { counted, span } from '../lib/format';
  import Answered from '../parts/Answered.svelte';
  import Change from '../parts/Change.svelte';
  import Empty from '../parts/Empty.svelte';
  import Firing from '../parts/Firing.svelte';
  import Name from '../parts/Name.svelte';
  import Prose from '../parts/Prose.svelte';
  import Reads from '../parts/Reads.svelte';
  import Record from '../parts/Record.svelte';
  import Secret from '../parts/Secret.svelte';
  import Source from '../parts/Source.svelte';
  import Timeline from '../parts/Timeline.svelte';
  import Value from '../parts/Value.svelte';
  import { changesetLink } from '../state/links';
  import { read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';
  import { entitle } from '../state/title.svelte';

  const ACTS = { recorded: 'Recorded it', setClock: 'Set the clock', called: 'Called it', scheduled: 'Scheduled it' };

  const question = $derived({
    record: route.whole('record'),
    entity: route.get('entity'),
    property: route.get('property'),
    change: route.whole('change'),
  });
  const topic = () => JSON.stringify(question);
  const why = read('why', () => question, topic);
  // It runs the years again, so the chain does not wait for it.
  const watched = read('reads', () => (why.value && !why.stale ? question : undefined), topic);
  entitle(() => `Why: ${why.value?.record?.text.map(({ text }) => text).join('') ?? why.value?.entity?.name ?? '…'}`);
</script>

<div class="page narrow">
  <Answered answer={why}>
    {#snippet children({ record, entity, property, value, earlier, steps, gap })}
      <header>
        <p class="label">Why{record ? `${record.date === String(record.year) ? ', in' : ','} ${record.date}` : ''}?</p>
        <h1>
          {#if record}
            <Prose text={record.text} /> <Secret is={record.secret} />
          {:else if entity && value && property}
            The {property} of <Name {...entity} />
            {question.change === undefined ? 'is' : 'came to be'}
            <Value {value} />
            <Secret is={current().property(entity.id, property)?.secret} />
          {:else if entity}
            <Name {...entity} /> came to be
          {/if}
        </h1>
      </header>

      {const unchanged = $derived(!!property && !!steps[0]?.deeds.every(({ act }) => act.kind === 'created'))}
      {#if unchanged}<p class="prose">No rule has ever changed it: it has been so from the first.</p>{/if}
      {#if steps.length}
        <Timeline
          label="Causes"
          items={steps}
          year={({ firing }) => current().when(firing)}
          weight={(step) => (step === steps[0] ? 3 : 2)}
        >
          {#snippet children(step)}
            {const at = $derived(steps.indexOf(step))}
            {const reads = $derived(watched.value?.find(({ firing }) => firing === step.firing.id))}
            {#if gap?.after === at}
              <p class="soft gap">
                {counted(gap.steps, 'more step')} in {span(gap.from, gap.to)}: {gap.rules
                  .map(([rule, count]) => `${rule} ×${count}`)
                  .join(', ')}
              </p>
            {/if}
            <p class="label link">
              {at ? 'Which came of' : unchanged ? `${entity?.name ?? 'It'} came of` : 'It was the work of'}
            </p>
            <div class="card">
              <Firing firing={step.firing} />
              {#if step.firing.doc}<p class="soft">{step.firing.doc}</p>{/if}
              {#each step.deeds as { act, places }, at (at)}
                <p>
                  {#if act.kind === 'changed'}<Change change={act.change} />
                  {:else if act.kind === 'created'}Created <Name {...act.entity} />
                  {:else}{ACTS[act.kind]}{/if}
                </p>
                {#each places as place, at (at)}<Source {place} quoted />{/each}
              {/each}
              {#if step.moreDeeds}<p class="soft">and {counted(step.moreDeeds, 'more change')}</p>{/if}
              {#each step.records.filter(({ id }) => id !== record?.id) as other (other.id)}<Record
                  record={other}
                />{/each}
              {#if step.moreRecords}<a class="why" href={changesetLink(step.firing.id)}>Its other records</a>{/if}
              {#if reads}<Reads step={reads} open={!at} />
              {:else if !at && watched.failure}<p class="soft">What it read is not known: {watched.failure.message}</p>
              {:else if !at && !watched.value}<p class="soft">Running those years again, to see what it read…</p>{/if}
            </div>
          {/snippet}
        </Timeline>
      {:else}
        <Empty title="No rule made it so">It has been like this from the beginning.</Empty>
      {/if}

      {#if earlier.length}
        <h2>Before that</h2>
        <Timeline label="Earlier changes" items={earlier} year={({ year }) => year}>
          {#snippet children(change)}<Change {change} named={false} />{/snippet}
        </Timeline>
      {/if}
    {/snippet}
  </Answered>
</div>

<style>
  h1 {
    font-size: clamp(1.3rem, 3.5vw, 1.7rem);
    font-weight: 450;
    line-height: 1.3;
  }
  h1 :global(.prose) {
    font: inherit;
  }
  .link {
    line-height: 1.6rem;
  }
  .card {
    margin: 0.2rem 0 0.5rem;
    padding-block: 0.7rem;
  }
  .gap {
    margin-bottom: 1rem;
    font-style: italic;
  }
</style>

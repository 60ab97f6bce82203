<!-- What one firing in a chain of causes went by, and its statements with their values. Each read leads further back. -->
<script lang="ts">
  import type { StepReads, TracedValue } from '../api/types';
  import { counted } from '../lib/format';
  import { baseName } from '../lib/imports';
  import { route } from '../state/route.svelte';
  import Change from './Change.svelte';
  import Prose from './Prose.svelte';
  import Secret from './Secret.svelte';

  let { step, open }: { step: StepReads; open: boolean } = $props();
</script>

{#snippet values(all: TracedValue[])}
  {#each all as { code, value, change }, at (at)}
    {#if change === null}<span>{code} = <b>{value}</b></span>
    {:else}<a href={route.to('why', { change })} title="Why it held that">{code} = <b>{value}</b></a>{/if}
  {/each}
{/snippet}

{#if step.reads.length}
  <p class="label">It went by</p>
  <ul aria-label="What it read">
    {#each step.reads as { id, change, record } (id)}
      <li>
        <div>
          {#if record}<p><Prose text={record.text} /> <Secret is={record.secret} /></p>{/if}
          <p class={{ minor: record }}>
            <Change {change} /> <span class="soft">in {change.year}, by {change.rule}</span>
          </p>
        </div>
        <a class="why" href={route.to('why', { change: id })}>why?</a>
      </li>
    {/each}
  </ul>
{/if}

<details {open}>
  <summary>Step by step</summary>
  <ol aria-label="Statements">
    {#if step.arguments.length}<li class="found">{@render values(step.arguments)}</li>{/if}
    {#each step.lines as line, at (at)}
      <li class="line" style:--depth={Math.min(line.depth, 8)}>
        <span class="number" title={line.place && baseName(line.place.file)}>{line.place?.line}</span>
        <code class={{ soft: !line.place }}>{line.code}</code>
        <span class="found">
          {@render values(line.values)}
          {#if line.outcomes.length}<span class="outcome">→ {line.outcomes.join('; ')}</span>{/if}
        </span>
      </li>
    {/each}
  </ol>
  {#if step.moreLines}<p class="soft">
      and {counted(step.moreLines, 'more line')}, which <code>moirai trace</code> prints
    </p>{/if}
  {#if step.epilogue.length}<p class="soft">{step.epilogue.join(' ').replaceAll('`', '')}</p>{/if}
</details>

<style>
  ul,
  ol {
    margin: 0.2rem 0;
    padding: 0;
    list-style: none;
  }
  .label {
    margin-top: 0.7rem;
  }
  ul li {
    display: flex;
    gap: 1rem;
    align-items: baseline;
    justify-content: space-between;
    padding-block: 0.2rem;
  }
  .minor,
  details {
    font-size: 0.85rem;
  }
  details {
    margin-top: 0.5rem;
  }
  summary {
    cursor: pointer;
  }
  ol {
    font: 0.76rem/1.45 var(--mono);
    overflow-wrap: anywhere;
  }
  ol li {
    padding-block: 0.2rem;
    border-top: 1px solid color-mix(in srgb, var(--edge) 35%, transparent);
  }
  .line {
    display: grid;
    grid-template-columns: 2rem 1fr 1fr;
    gap: 0 0.7rem;
  }
  .line code {
    padding-left: calc(var(--depth) * 0.7rem);
    font: inherit;
  }
  .number {
    text-align: right;
  }
  .number,
  .found {
    color: var(--soft);
  }
  .found {
    display: flex;
    flex-wrap: wrap;
    gap: 0 0.8rem;
    align-content: start;
  }
  b {
    font-weight: 600;
  }
  .outcome {
    color: var(--ink);
  }
  @media (width < 40rem) {
    .line {
      grid-template-columns: 2rem 1fr;
    }
    .line .found {
      grid-column: 2;
      padding-left: calc(var(--depth) * 0.7rem);
    }
  }
</style>

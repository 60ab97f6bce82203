<script lang="ts">
  import { keymap, placeholder } from '@codemirror/view';
  import { assist } from '../editor/assist';
  import Editor from '../editor/Editor.svelte';
  import { moirai } from '../editor/language';
  import { counted } from '../lib/format';
  import Answered from '../parts/Answered.svelte';
  import Empty from '../parts/Empty.svelte';
  import EntityTable, { ROWS } from '../parts/EntityTable.svelte';
  import Heading from '../parts/Heading.svelte';
  import Value from '../parts/Value.svelte';
  import YearSlider from '../parts/YearSlider.svelte';
  import { asOf, paging, read, sorting } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';
  import { entitle } from '../state/title.svelte';

  const query = $derived(route.get('q') ?? '');
  let text = $derived(query);
  const result = read(
    'query',
    () => (query ? { query, year: asOf(), sort: sorting(), ...paging(ROWS) } : undefined),
    () => query,
  );
  entitle(() => query);
  const failure = $derived(text.trim() === query ? result.failure : undefined);
  const problems = $derived(failure?.diagnostics.filter(({ place }) => place.file === '<query>') ?? []);

  const run = () => (route.set({ q: text.trim(), sort: null, order: null }), true);
  const extensions = [
    assist((query) => ({ files: current().recipe.request.files, query })),
    keymap.of([
      { key: 'Enter', run },
      { key: 'Mod-Enter', run },
    ]),
    placeholder('Ask with each, count, sum, avg, min or max'),
  ];

  /** Queries that this story can answer. */
  const examples = $derived.by(() => {
    const type = current().mainType;
    if (!type) return ['#Time.year'];
    const v = `$${type.name[0].toLowerCase()}`;
    const [all, living] = [`${type.name} ${v}`, type.alive ? `: (${type.alive.replaceAll('$it', () => v)})` : ''];
    const single = type.properties.filter(({ set }) => !set);
    const number = single.findLast(({ kind }) => kind === 'number');
    const reference = single.findLast(({ kind }) => kind === 'entity');
    return [
      `each ${all}${living}`,
      `count ${all}${living}`,
      reference && `each ${all}: (${v}.${reference.name} != null)`,
      number && `max ${all}: (${v}.${number.name})`,
    ].filter((example) => example !== undefined);
  });
</script>

<div class="page">
  <Heading title="Query">Ask the world in the story's own language. Enter runs it, and Ctrl+Space completes.</Heading>
  <div class="ask">
    <Editor label="Query" {text} {problems} extensions={[extensions, moirai]} onedit={(edited) => (text = edited)} />
    <button class="primary" onclick={run}>Run</button>
  </div>
  <YearSlider />
  {#if query}
    {#if text.trim() !== query}<p class="soft">Not run yet. Below is the answer to <code>{query}</code></p>{/if}
    <Answered answer={result}>
      {#snippet children(result)}
        {#if result.kind === 'value'}
          <output class="card" aria-label="Answer"><Value value={result.value} /></output>
        {:else if result.table.rows.total}
          <p class="soft">{counted(result.table.rows.total, 'match', 'matches')}</p>
          <EntityTable table={result.table} all />
        {:else}
          <Empty title="Nothing matches">Try fewer clauses, or another year.</Empty>
        {/if}
      {/snippet}
    </Answered>
  {:else}
    <section class="card">
      <h2 class="label">Try one of these</h2>
      <ul>
        {#each examples as q (q)}<li><a href={route.with({ q })}><code>{q}</code></a></li>{/each}
      </ul>
    </section>
  {/if}
</div>

<style>
  .ask {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 0.6rem;
  }
  .ask button {
    height: 2.85rem;
    padding-inline: 1.4rem;
    border-radius: 12px;
  }
  output {
    padding: 2rem;
    font: 2.2rem/1.3 var(--serif);
    text-align: center;
  }
  li {
    padding-top: 0.4rem;
  }
</style>

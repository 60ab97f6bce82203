<!-- Finds an entity by what it is or was called. -->
<script lang="ts">
  import { figure, plain } from '../lib/format';
  import { read } from '../state/read.svelte';
  import { current } from '../state/session.svelte';

  interface Props {
    label: string;
    hint?: string;
    typeName?: string;
    /** Leaves out those that came later. */
    year?: number;
    onpick: (id: string, name: string) => void;
  }
  let { label, hint = 'A name', typeName, year, onpick }: Props = $props();

  const id = $props.id();
  let input: HTMLInputElement;
  let text = $state('');
  let active = $state(0);
  const found = read('entities', () =>
    text.trim() ? { search: text.trim(), typeName, year, limit: 8, summaries: true } : undefined,
  );
  const rows = $derived(text.trim() ? found.value?.rows : undefined);

  export const focus = () => input.focus();

  /** Enter may come before the answer to what was typed, and then waits for it. */
  let entered = $state(false);
  $effect(() => {
    if (!entered || found.stale) return;
    entered = false;
    pick(active);
  });

  function pick(at: number) {
    const row = rows?.items[at];
    if (!row) return;
    text = '';
    onpick(row.entity.id, row.entity.name);
  }

  function press(event: KeyboardEvent) {
    const count = rows?.items.length || 1;
    if (event.key === 'ArrowDown') active = (active + 1) % count;
    else if (event.key === 'ArrowUp') active = (active + count - 1) % count;
    else if (event.key === 'Enter') entered = true;
    else if (event.key === 'Escape') text = '';
    else return;
    event.preventDefault();
  }
</script>

<div class="search">
  <input
    role="combobox"
    aria-label={label}
    aria-expanded={!!rows}
    aria-controls={id}
    aria-activedescendant={rows && `${id}-${active}`}
    autocomplete="off"
    placeholder={hint}
    bind:this={input}
    bind:value={text}
    oninput={() => ((active = 0), (entered = false))}
    onkeydown={press}
    onblur={() => (text = '')}
  />
  {#if rows}
    <div class="card">
      <ul {id} role="listbox" aria-label={label}>
        {#each rows.items as { entity, life, alias, summary }, at (entity.id)}
          {const years = $derived(current().dates(entity.id, life))}
          <li
            id="{id}-{at}"
            role="option"
            aria-selected={at === active}
            onmousedown={(event) => (event.preventDefault(), pick(at))}
          >
            {entity.name}
            <small class="soft">{[entity.id.split(':')[0], years].filter(Boolean).join(', ')}</small>
            {#if alias}<small class="soft">also {alias}</small>{/if}
            {#if summary && at === active}<small class="summary">{plain(summary.text)}</small>{/if}
          </li>
        {/each}
      </ul>
      {#if !rows.total}<p class="soft">Nothing has that name</p>{/if}
      {#if rows.total > rows.items.length}<p class="soft">and {figure(rows.total - rows.items.length)} more</p>{/if}
    </div>
  {/if}
</div>

<style>
  .search {
    position: relative;
  }
  input {
    width: clamp(7rem, 30vw, 11rem);
  }
  .card {
    position: absolute;
    z-index: 10;
    width: max(100%, 14rem);
    margin-top: 0.3rem;
    padding: 0.3rem;
    box-shadow: var(--shadow);
  }
  li,
  p {
    padding: 0.3rem 0.5rem;
    border-radius: 7px;
  }
  li {
    cursor: pointer;
  }
  small {
    display: block;
    line-height: 1.1;
  }
  .summary {
    max-height: 5.2em;
    margin-top: 0.25rem;
    overflow: hidden;
    font-family: var(--serif);
    line-height: 1.3;
  }
  li:hover,
  [aria-selected='true'] {
    background: var(--tint);
  }
</style>

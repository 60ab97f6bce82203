<!-- Entities with their properties. The engine sorts and pages them, as the address says. -->
<script module lang="ts">
  export const ROWS = 30;
</script>

<script lang="ts">
  import type { Table } from '../api/types';
  import { sorting } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';
  import { listed } from './Bookkeeping.svelte';
  import Name from './Name.svelte';
  import Pager from './Pager.svelte';
  import Secret from './Secret.svelte';
  import Value from './Value.svelte';

  /** An author's query gets `all` the columns. */
  let { table, all = false }: { table: Table; all?: boolean } = $props();
  const property = (column: string) => current().property(table.typeName, column);
  const shown = (column: string) => all || listed(property(column));
  const numeric = (column: string) =>
    column === 'id' || ['number', 'float', 'percentage'].includes(property(column)?.kind ?? '');
</script>

<div class="card table">
  <table>
    <thead>
      <tr>
        {#each ['id', 'name', ...table.columns.filter(shown)] as column, at (at)}
          {const order = $derived(
            sorting()?.column === column ? (sorting()?.descending ? 'descending' : 'ascending') : undefined,
          )}
          <th aria-sort={order} class={{ number: numeric(column) }}>
            <a href={route.with({ sort: column, order: order === 'ascending' ? 'down' : null })}>{column}</a>
            <Secret is={property(column)?.secret || (column === 'name' && current().type(table.typeName)?.secret)} />
          </th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each table.rows.items as { entity, cells, alias } (entity.id)}
        <tr>
          <td class="number soft">{entity.id.split(':')[1]}</td>
          <td>
            <Name {...entity} />{#if alias}<small class="soft">also {alias}</small>{/if}
          </td>
          {#each table.columns as column, at (at)}
            {#if shown(column)}<td class={{ number: numeric(column) }}><Value value={cells[at]} /></td>{/if}
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>
<Pager list={table.rows} size={ROWS} />

<style>
  th {
    font: 600 0.78rem/1.6 var(--mono);
    letter-spacing: 0;
    text-transform: none;
  }
  th a {
    color: inherit;
  }
  [aria-sort] {
    color: var(--thread);
  }
  [aria-sort='ascending']::after {
    content: '↑';
  }
  [aria-sort='descending']::after {
    content: '↓';
  }
  td {
    max-width: 24rem;
    overflow: hidden;
    text-overflow: ellipsis;
  }
  tr > :nth-child(2) {
    position: sticky;
    left: 0;
    min-width: min(14rem, 38vw);
    white-space: normal;
    background: var(--card);
  }
  small {
    display: block;
  }
  th:first-child {
    width: 1%;
  }
</style>

<!-- Entities with their properties. The engine sorts and pages them, as the address says. -->
<script module lang="ts">
  export const ROWS = 30;
</script>

<script lang="ts">
  import type { Table } from '../api/types';
  import { sorting } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';
  import Name from './Name.svelte';
  import Pager from './Pager.svelte';
  import Secret from './Secret.svelte';
  import Value from './Value.svelte';

  let { table }: { table: Table } = $props();
  const property = (column: string) => current().property(table.typeName, column);
  const numeric = (column: string) =>
    column === 'id' || ['number', 'float', 'percentage'].includes(property(column)?.kind ?? '');
</script>

<div class="card table">
  <table>
    <thead>
      <tr>
        {#each ['id', 'name', ...table.columns] as column, at (at)}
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
          {#each cells as value, at (at)}<td class={{ number: numeric(table.columns[at]) }}>
              <Value {value} />
            </td>{/each}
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

<!-- The filters that records and changesets share, after any of a page's own. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { current } from '../state/session.svelte';
  import About from './About.svelte';
  import Field from './Field.svelte';

  let { children }: { children?: Snippet } = $props();
  const { story, status } = $derived(current());
  const rules = $derived([...new Set(story.rules)].sort());
</script>

<search class="card row fields">
  {@render children?.()}
  <About />
  <Field label="From" name="from" type="number" hint={status.firstYear} />
  <Field label="To" name="to" type="number" hint={status.year} />
  <Field label="Rule" name="rule" options={[['', 'Any'], ...rules.map((rule): [string, string] => [rule, rule])]} />
  <Field
    label="Order"
    name="order"
    options={[
      ['', 'Oldest first'],
      ['down', 'Newest first'],
    ]}
  />
</search>

<style>
  @media (width < 36rem) {
    search {
      display: grid;
      grid-template-columns: repeat(3, minmax(0, 1fr));
      padding: 0.7rem;
    }
    search :global(:is(input, select)) {
      width: 100%;
    }
    search > :global(:is(.wide, :last-child)) {
      grid-column: span 2;
    }
  }
</style>

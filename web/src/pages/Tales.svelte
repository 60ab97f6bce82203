<script lang="ts">
  import { plain } from '../lib/format';
  import About from '../parts/About.svelte';
  import Answered from '../parts/Answered.svelte';
  import Empty from '../parts/Empty.svelte';
  import Field from '../parts/Field.svelte';
  import Heading from '../parts/Heading.svelte';
  import Pager from '../parts/Pager.svelte';
  import Tale from '../parts/Tale.svelte';
  import { sourceLink } from '../state/links';
  import { paging, read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';

  const SIZE = 10;
  const open = $derived(route.get('show') === 'open');
  const [shape, entity] = $derived([route.get('shape'), route.get('entity')]);
  const secrets = $derived(route.get('secrets') !== 'no');
  const answer = read('tales', () => ({ open, shape, entity, secrets, ...paging(SIZE) }));
</script>

<div class="page">
  <Heading title="Tales">
    {open ? 'What is still unsettled' : 'The stories in this history'}, the best first.
  </Heading>
  <Answered {answer}>
    {#snippet children({ tales, shapes, defined })}
      <search class="card row fields">
        <Field
          label="Shape"
          name="shape"
          options={[['', 'Any'], ...shapes.map(({ name }): [string, string] => [name, name])]}
        />
        <About />
      </search>
      <div class="row apart unprinted">
        <nav class="tabs" aria-label="Tales">
          <a href={route.with({ show: null, title: null })} aria-current={!open}>Told</a>
          <a href={route.with({ show: 'open', title: null })} aria-current={open}>Open</a>
        </nav>
        <label class="row soft">
          <input
            type="checkbox"
            checked={!secrets}
            onchange={() => route.set({ secrets: secrets ? 'no' : null })}
          />Hide secrets
        </label>
      </div>
      {const sought = $derived(tales.items.find((tale) => plain(tale.title) === route.get('title')))}
      {#each tales.items as tale, at (at)}
        <Tale {tale} sought={tale === sought && at > 0} />
      {:else}
        <Empty title={open ? 'No tale is open' : 'No tale is told'}>
          {#if shape || entity}
            <a href={route.with({ shape: null, entity: null })}>Look among all of them</a>.
          {:else if open}
            A <code>tale</code> with an <code>open</code> line is here while it waits for its next step.
          {:else if defined}
            None has come to its last step. More years may bring one.
          {:else}
            It takes three records with a weight above 0.
          {/if}
        </Empty>
      {/each}
      <Pager list={tales} size={SIZE} />
      {#each secrets && !open ? shapes : [] as { name, stuck } (name)}
        {#if stuck}
          <p class="soft unprinted">
            No <code>{name}</code> has ended: none took the step
            <a href={sourceLink(stuck)}><code>{stuck.code}</code></a>.
          </p>
        {/if}
      {/each}
    {/snippet}
  </Answered>
</div>

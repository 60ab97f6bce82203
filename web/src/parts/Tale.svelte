<!-- One tale, as a short story beside its cast and its places. -->
<script lang="ts">
  import type { TaleView } from '../api/types';
  import { counted, plain, taleYears } from '../lib/format';
  import Name from './Name.svelte';
  import RecordList from './RecordList.svelte';
  import Secret from './Secret.svelte';

  /** One that is `sought` scrolls into view. */
  let { tale, sought }: { tale: TaleView; sought: boolean } = $props();
  const title = $derived(plain(tale.title));
</script>

<article aria-label={title} {@attach (article) => void (sought && article.scrollIntoView())}>
  <h2>{title} <small class="soft">{taleYears(tale)}</small> <Secret is={tale.secret} /></h2>
  <div>
    {#if tale.records.length}
      <RecordList records={tale.records} label={title} />
    {:else}
      <p class="soft">No record tells of it.</p>
    {/if}
    {#if tale.moreRecords}<p class="soft">and {counted(tale.moreRecords, 'more record')}</p>{/if}
  </div>
  <div class="stack">
    {#if tale.cast.length}
      <div>
        <h3 class="label">Cast</h3>
        <ul>
          {#each tale.cast as { role, entity } (entity.id)}
            <li><Name {...entity} /> <small class="soft">{role}</small></li>
          {/each}
        </ul>
      </div>
    {/if}
    {#if tale.places.length}
      <div>
        <h3 class="label">Places</h3>
        <ul>
          {#each tale.places as place (place.id)}<li><Name {...place} /></li>{/each}
        </ul>
      </div>
    {/if}
  </div>
</article>

<style>
  article {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 15rem;
    gap: 0.6rem 2.5rem;
    align-items: start;
    margin-top: 0.75rem;
    scroll-margin-top: 1rem;
  }
  h2 {
    grid-column: 1 / -1;
    padding-bottom: 0.4rem;
    border-bottom: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
  h2::first-letter {
    text-transform: uppercase;
  }
  small {
    font-size: 0.9rem;
    font-weight: 400;
  }
  li {
    padding-top: 0.2rem;
  }
  @media (width < 56rem) {
    article {
      grid-template-columns: minmax(0, 1fr);
    }
    ul {
      display: flex;
      flex-wrap: wrap;
      column-gap: 1rem;
    }
  }
</style>

<script lang="ts">
  import { host } from '$host';
  import type { Component } from 'svelte';
  import Canon from '../pages/Canon.svelte';
  import Changesets from '../pages/Changesets.svelte';
  import Chapter from '../pages/Chapter.svelte';
  import Chronicle from '../pages/Chronicle.svelte';
  import Entities from '../pages/Entities.svelte';
  import Entity from '../pages/Entity.svelte';
  import Family from '../pages/Family.svelte';
  import MapPage from '../pages/Map.svelte';
  import Records from '../pages/Records.svelte';
  import Rules from '../pages/Rules.svelte';
  import Statistics from '../pages/Statistics.svelte';
  import Tales from '../pages/Tales.svelte';
  import Why from '../pages/Why.svelte';
  import Empty from '../parts/Empty.svelte';
  import { canon } from '../state/canon.svelte';
  import { reads } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { session } from '../state/session.svelte';
  import { followStory } from './follow.svelte';
  import Header from './Header.svelte';
  import { followAddress } from './navigation.svelte';
  import Notices from './Notices.svelte';

  type Page = Component<Record<string, never>>;
  /** The two pages with an editor are fetched when first wanted, since it is most of the code. */
  const PAGES: Record<string, () => Page | Promise<Page>> = {
    '': () => Chronicle,
    chapter: () => Chapter,
    tales: () => Tales,
    map: () => MapPage,
    records: () => Records,
    why: () => Why,
    changesets: () => Changesets,
    entities: () => Entities,
    entity: () => Entity,
    family: () => Family,
    statistics: () => Statistics,
    canon: () => Canon,
    rules: () => Rules,
    query: async () => (await import('../pages/Query.svelte')).default,
    story: async () => (await import('../pages/Story.svelte')).default,
  };

  const { workspace } = host;
  let main: HTMLElement;
  followStory();
  followAddress(() => main);

  const page = $derived(Object.hasOwn(PAGES, route.page) ? PAGES[route.page]() : undefined);
  /** What is kept must stay within reach when the story cannot go on from it. */
  const rescue = $derived(route.page === 'canon' && !!canon.kept && !!session.failure);
  const ready = $derived(route.page === 'story' ? workspace.files.length > 0 : session.world !== undefined || rescue);
</script>

<svelte:window onbeforeunload={(event) => (workspace.unsaved || canon.unsaved) && event.preventDefault()} />

<button class="skip" onclick={() => main.focus()}>Skip to the page</button>
<Header />
<main bind:this={main} tabindex="-1" aria-busy={reads.pending > 0 || session.progress !== undefined}>
  <Notices />
  {#if !page}
    <Empty title="There is no such page"><a href={route.to('')}>Go to the chronicle</a></Empty>
  {:else if ready}
    {#await page then Page}
      <Page />
    {:catch}
      <Empty title="This page did not load"><button onclick={() => location.reload()}>Try again</button></Empty>
    {/await}
  {:else if !session.failure && !workspace.trouble && !canon.trouble}
    <Empty title="Spinning the thread…">The world appears when its years have run.</Empty>
  {/if}
</main>

<style>
  :global(body) {
    display: flex;
    flex-direction: column;
    min-height: 100dvh;
  }
  .skip {
    position: fixed;
    z-index: 20;
    top: 0.5rem;
    left: 0.5rem;
  }
  .skip:not(:focus) {
    translate: 0 -5rem;
  }
</style>

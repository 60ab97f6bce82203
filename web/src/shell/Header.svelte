<script lang="ts">
  import { host } from '$host';
  import EntitySearch from '../parts/EntitySearch.svelte';
  import { theme } from '../lib/theme.svelte';
  import { baseName } from '../lib/imports';
  import { storyLink } from '../state/links';
  import { asOf } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { session } from '../state/session.svelte';
  import { title } from '../state/title.svelte';
  import Controls from './Controls.svelte';
  import FileMenu from './FileMenu.svelte';

  /** The pages that tell of the world, and those for whoever makes it. */
  const GROUPS = {
    Read: {
      '': 'Chronicle',
      tales: 'Tales',
      map: 'Map',
      records: 'Records',
      entities: 'Entities',
      family: 'Family tree',
      statistics: 'Statistics',
    },
    Write: { story: 'Story', canon: 'Canon', query: 'Query', rules: 'Rules', changesets: 'Changesets' },
  };
  const TABS: Record<string, string> = { ...GROUPS.Read, ...GROUPS.Write };
  /** These show any year, and keep it between them. */
  const DATED = ['map', 'entities', 'query'];
  const UNDER: Record<string, string> = { chapter: '', entity: 'entities', why: 'records' };

  const { workspace } = host;
  const open = $derived(UNDER[route.page] ?? route.page);
  const edited = $derived(
    workspace.library?.stories.find(({ id }) => id === workspace.story)?.edited ?? workspace.anyEdited,
  );
  const names = $derived([title.subject, TABS[open], session.world?.status.title ?? (workspace.title || 'Moirai')]);
  let search = $state<EntitySearch>();

  function press(event: KeyboardEvent) {
    const typing = (event.target as Element).closest('input, select, [contenteditable]');
    if (event.key !== '/' || typing || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    search?.focus();
  }

  /** On a phone the tabs scroll sideways, in the room that their neighbours leave. */
  function reveal(nav: HTMLElement) {
    void [search, edited];
    const tab = nav.querySelectorAll('a')[Object.keys(TABS).indexOf(open)];
    if (tab) nav.scrollLeft = tab.offsetLeft - (nav.clientWidth - tab.offsetWidth) / 2;
  }
</script>

<svelte:window onkeydown={press} />
<svelte:head><title>{names.filter(Boolean).join(' · ')}</title></svelte:head>

<header>
  <div class="row top">
    <a class="brand" href={route.to('')}><img src="icon.svg" alt="" width="26" height="26" />Moirai</a>
    {#if workspace.library}
      <select
        aria-label="Choose a story"
        value={workspace.story}
        onchange={({ currentTarget }) =>
          (location.hash = storyLink(currentTarget.value, route.page === 'story' ? 'story' : ''))}
      >
        {#each workspace.library.stories as { id, label, own, edited } (id)}
          <option value={id}>{label}{own ? ' (yours)' : edited ? ' (edited)' : ''}</option>
        {/each}
      </select>
    {:else}
      <span class="soft file">{baseName(workspace.files[0]?.name ?? '')}</span>
    {/if}
    <FileMenu />
    <div class="controls"><Controls /></div>
    <button
      class="theme"
      aria-label="Switch to the {theme.dark ? 'light' : 'dark'} theme"
      onclick={() => theme.toggle()}
    >
      <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.500" fill="none" stroke="currentColor" stroke-width="1.500" />
        <path d="M8 1.500a6.500 6.500 0 0 1 0 13z" fill="currentColor" />
      </svg>
    </button>
  </div>
  <div class="bottom">
    <nav aria-label="Pages" {@attach reveal}>
      {#each Object.entries(GROUPS) as [group, tabs] (group)}
        <div role="group" aria-label={group}>
          <span class="label" aria-hidden="true">{group}</span>
          {#each Object.entries(tabs) as [path, label] (path)}
            <a
              href={route.to(path, { year: DATED.includes(path) ? asOf() : undefined })}
              aria-current={open === path ? 'page' : undefined}
            >
              {label}
            </a>
          {/each}
        </div>
      {/each}
    </nav>
    {#if edited}
      <a class="chip warn" href={route.to('story')} title="This world comes of your edits to the story">edited</a>
    {/if}
    {#if session.world}
      <div class="search">
        <EntitySearch
          bind:this={search}
          label="Find by name"
          hint="Find by name  /"
          onpick={(id) => (location.hash = route.to(`entity/${id}`))}
        />
      </div>
    {/if}
  </div>
</header>

<style>
  header {
    position: relative;
    border-bottom: 1px solid var(--line);
    background: var(--card);
  }
  .top,
  .bottom {
    max-width: 72rem;
    margin: 0 auto;
    padding: 0 clamp(1rem, 3vw, 2rem);
  }
  .top {
    padding-top: 0.7rem;
  }
  .brand {
    display: flex;
    gap: 0.5rem;
    align-items: center;
    margin-right: 0.3rem;
    color: inherit;
    font: 600 1.2rem var(--serif);
    text-decoration: none;
  }
  .file,
  select {
    max-width: 10rem;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .controls {
    margin-left: auto;
  }
  .bottom {
    display: flex;
    gap: 1rem;
    align-items: center;
  }
  nav {
    position: relative;
    display: flex;
    margin: 0.2rem auto 0 0;
    overflow-x: auto;
    scrollbar-width: none;
  }
  nav div {
    display: flex;
    align-items: baseline;
  }
  nav .label {
    margin-right: 0.3rem;
    color: var(--thread);
    font-size: 0.64rem;
    white-space: nowrap;
  }
  nav div + div .label {
    margin-left: 0.6rem;
    padding-left: 1.1rem;
    border-left: 1px solid var(--edge);
  }
  nav a {
    padding: 0.75rem 0.42rem;
    color: var(--soft);
    font-weight: 500;
    white-space: nowrap;
    text-decoration: none;
    outline-offset: -4px;
  }
  nav a:hover,
  nav a[aria-current] {
    color: var(--ink);
  }
  nav a[aria-current] {
    box-shadow: inset 0 -2px var(--thread);
  }
  @media print {
    header {
      display: none;
    }
  }
  @media (width < 56rem) {
    .bottom {
      gap: 0.5rem;
    }
    .controls {
      order: 1;
      width: 100%;
    }
    .theme {
      margin-left: auto;
    }
  }
  .search :global(.card) {
    right: 0;
  }
  @media (width < 36rem) {
    .top {
      column-gap: 0.35rem;
    }
    nav {
      padding-right: 1.5rem;
      mask: linear-gradient(to left, transparent, #000 1.5rem);
    }
    /* The tabs need the room, so the search is only a lens until it is used. */
    .search :global(input:focus) {
      width: 12rem;
    }
    .search :global(input:not(:focus)) {
      width: 2.1rem;
      background: url("data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16' fill='none' stroke='%238b8172' stroke-width='1.8'%3E%3Ccircle cx='6.5' cy='6.5' r='5'/%3E%3Cpath d='m10 10 5 5'/%3E%3C/svg%3E")
        center / 1rem no-repeat;
    }
    .search :global(input:not(:focus)::placeholder) {
      color: transparent;
    }
    .file,
    select {
      flex: 1;
      width: 0;
      max-width: none;
    }
  }
</style>

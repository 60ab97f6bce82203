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

  const TABS = {
    '': 'Chronicle',
    records: 'Records',
    changesets: 'Changesets',
    entities: 'Entities',
    family: 'Family tree',
    query: 'Query',
    statistics: 'Statistics',
    rules: 'Rules',
    story: 'Story',
  };
  /** These show any year, and keep it between them. */
  const DATED = ['entities', 'query'];
  const UNDER: Record<string, string> = { entity: 'entities', why: 'records' };

  const { workspace } = host;
  const open = $derived(UNDER[route.page] ?? route.page);
  const edited = $derived(
    workspace.library?.stories.find(({ id }) => id === workspace.story)?.edited ?? workspace.anyEdited,
  );
  const names = $derived([title.subject, TABS[open as keyof typeof TABS], workspace.title || 'Moirai']);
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
    const tab = nav.children[Object.keys(TABS).indexOf(open)] as HTMLElement | undefined;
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
      {#each Object.entries(TABS) as [path, label] (path)}
        <a
          href={route.to(path, { year: DATED.includes(path) ? asOf() : undefined })}
          aria-current={open === path ? 'page' : undefined}
        >
          {label}
        </a>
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
    margin: 0.2rem auto 0 -0.7rem;
    overflow-x: auto;
    scrollbar-width: none;
  }
  nav a {
    padding: 0.75rem 0.7rem;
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
    .file,
    select {
      flex: 1;
      width: 0;
      max-width: none;
    }
  }
</style>

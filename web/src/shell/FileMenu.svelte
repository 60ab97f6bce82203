<!-- Bringing a story, and taking it or its history away. -->
<script lang="ts">
  import { host } from '$host';
  import type { ExportFormat } from '../api/types';
  import SaveButtons from '../canon/SaveButtons.svelte';
  import { type Choice, choose } from '../lib/files';
  import Menu from '../parts/Menu.svelte';
  import Notice from '../parts/Notice.svelte';
  import { Attempts } from '../state/attempts.svelte';
  import { canon } from '../state/canon.svelte';
  import { current, session } from '../state/session.svelte';
  import { downloadExport, downloadStory, newStory, openStories } from './transfer';

  const FORMATS: [ExportFormat, string][] = [
    ['html', 'Website'],
    ['markdown', 'Markdown'],
    ['gazetteer', 'Gazetteer'],
    ['vault', 'Linked notes'],
    ['json', 'JSON'],
    ['gedcom', 'GEDCOM'],
    ['dot', 'Graphviz'],
  ];
  const MAPS: typeof FORMATS = [
    ['map', 'Map (SVG)'],
    ['geojson', 'GeoJSON'],
  ];
  const hasMap = $derived(session.world?.story.types.some(({ onMap }) => onMap));
  const { workspace } = host;
  const { library } = workspace;
  const entry = $derived(library?.stories.find(({ id }) => id === workspace.story));
  const attempts = new Attempts();
  let [open, secrets] = $state([false, false]);

  const act = (work: () => unknown) => attempts.make(async () => (await work(), (open = false)));

  const bring = (options: Choice) => choose({ multiple: true, ...options }, (files) => act(() => openStories(files)));

  async function discard() {
    const [own, kept] = [entry?.own, canon.kept];
    const past = kept ? `, and the history that is kept up to ${kept.year}` : '';
    if (
      !confirm(
        own ? `Delete ${entry?.label}${past}? This browser has the only copy.` : 'Discard your edits to every part?',
      )
    )
      return;
    if (own && kept) await canon.replace(kept, undefined);
    library?.discard();
    if (own) location.hash = '#/';
  }
</script>

<Menu label="File" bind:open>
  {#if attempts.failed}<Notice {...attempts.failed} />{/if}
  <div class="buttons">
    {#if library}
      <button class="wide" onclick={() => act(newStory)}>New story</button>
      <button onclick={() => bring({ accept: '.moi,.zip,.csv,.tsv,.txt,.geojson,.json' })}>Open files</button>
      <button onclick={() => bring({ webkitdirectory: true })}>Open a folder</button>
    {/if}
    <button class="wide" disabled={!workspace.files.length} onclick={() => act(downloadStory)}>
      Download the whole story
    </button>
    {#if library && workspace.anyEdited}
      <button class="wide" onclick={() => act(discard)}>{entry?.own ? 'Delete this story' : 'Discard my edits'}</button>
    {/if}
  </div>
  <fieldset class="buttons" disabled={!workspace.files.length || attempts.busy}>
    <legend class="label">The kept world</legend>
    <SaveButtons {act} />
  </fieldset>
  <fieldset class="buttons" disabled={!session.world || !!session.progress || attempts.busy}>
    <legend class="label">Export the history</legend>
    {#each hasMap ? [...FORMATS, ...MAPS] : FORMATS as [format, label] (format)}
      <button onclick={() => act(() => downloadExport(current(), format, secrets))}>{label}</button>
    {/each}
    <label class="row wide"><input type="checkbox" bind:checked={secrets} />With secrets</label>
  </fieldset>
</Menu>

<style>
  .buttons {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 0.4rem;
    margin: 0;
    padding: 0;
    border: none;
  }
  .buttons :global(.wide) {
    grid-column: span 2;
  }
</style>

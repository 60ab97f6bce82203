<!-- Writing, downloading and opening a save. -->
<script lang="ts">
  import { host } from '$host';
  import { choose } from '../lib/files';
  import { baseName } from '../lib/imports';
  import { canon } from '../state/canon.svelte';
  import { downloadSave, openSave, openSaveFile, writeSave } from './files';

  let { act }: { act: (work: () => unknown) => unknown } = $props();
  const file = $derived(host.workspace.saveFile);
</script>

{#if file?.writable && canon.kept}
  <button class="primary wide" disabled={canon.written} onclick={() => act(writeSave)}>
    Write {baseName(file.name)}
  </button>
{/if}
{#if file?.version && !file.served && !canon.written}
  <button class="wide" onclick={() => act(openSaveFile)}>Open {baseName(file.name)}</button>
{/if}
<button onclick={() => choose({ accept: '.moisave' }, ([file]) => act(() => openSave(file)))}>Open a save</button>
<button disabled={!canon.kept} onclick={() => act(downloadSave)}>Download save</button>

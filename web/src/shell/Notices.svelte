<!-- What has gone wrong with the story, its run or its host. Of several failures, only the one behind the others. -->
<script lang="ts">
  import { host } from '$host';
  import { release } from '../canon/actions';
  import { downloadSave } from '../canon/files';
  import { baseName } from '../lib/imports';
  import Notice from '../parts/Notice.svelte';
  import Problems from '../parts/Problems.svelte';
  import { Attempts } from '../state/attempts.svelte';
  import { canon } from '../state/canon.svelte';
  import { breakdowns, tryAgain } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { session } from '../state/session.svelte';
  import { settings } from '../state/settings';
  import { downloadStory } from './transfer';

  const { workspace } = host;
  const attempts = new Attempts();
  const { world } = $derived(session);
  const failure = $derived([...breakdowns].at(0) ?? session.failure);
  /** The story's page tells of these beside the editor, which must not jump while someone types. */
  const told = $derived(route.page === 'story');
</script>

<svelte:window ononline={tryAgain} />

{#if workspace.library && workspace.unsaved}
  <div class="page">
    <Notice title="Your edits are not being kept" retry={workspace.retry}>
      <p>The browser's storage is full or switched off, so they will go when this tab is closed.</p>
      {#snippet actions()}<button onclick={downloadStory}>Download the story</button>{/snippet}
    </Notice>
  </div>
{/if}
{#if canon.refused}
  <div class="page">
    <Notice title="The kept history is not being stored" retry={canon.retry}>
      <p>The browser's storage is full or switched off, so it will go when this tab is closed.</p>
      {#snippet actions()}
        {#if canon.kept}<button onclick={() => attempts.make(downloadSave)}>Download save</button>{/if}
      {/snippet}
    </Notice>
  </div>
{/if}
{#if canon.trouble && !workspace.trouble}
  <div class="page"><Notice title={canon.trouble} /></div>
{:else if canon.diverged && workspace.saveFile}
  <div class="page">
    <Notice title="{baseName(workspace.saveFile.name)} is no longer the save that you began from">
      <p>This is the past that you kept here. Writing it asks first, if that would lose any of the file's.</p>
      {#snippet actions()}
        <button onclick={() => attempts.make(release)}>Take the file's instead</button>
        <button onclick={() => attempts.make(downloadSave)}>Download mine</button>
      {/snippet}
    </Notice>
  </div>
{/if}
{#if attempts.failed}<div class="page"><Notice {...attempts.failed} /></div>{/if}
{#if workspace.trouble}
  <div class="page"><Notice title={workspace.trouble} retry={workspace.library ? undefined : workspace.retry} /></div>
{:else if failure && !(told && failure.diagnostics.length)}
  <div class="page">
    <Notice
      title={failure.diagnostics.length ? 'The story has errors' : failure.message}
      retry={failure.diagnostics.length ? undefined : tryAgain}
    >
      <Problems problems={failure.diagnostics.filter(({ severity }) => severity === 'error')} most={3} />
      {#if world && session.failure}
        <p class="soft">This is the last world that ran, of seed {world.recipe.request.seed}.</p>
      {/if}
      {#snippet actions()}
        {#if settings.anyParamSet}<button onclick={settings.resetParams}>Reset the params</button>{/if}
      {/snippet}
    </Notice>
  </div>
{:else if world?.status.fault && !told}
  <div class="page">
    <Notice title="The run stopped in {world.status.year}">
      <Problems problems={[world.status.fault]} />
      <p class="soft">All that happened before is here to read.</p>
    </Notice>
  </div>
{/if}

<style>
  .page {
    padding-block: 1.2rem 0;
  }
</style>

<!-- What has gone wrong with the story, its run or its host. -->
<script lang="ts">
  import { host } from '$host';
  import Notice from '../parts/Notice.svelte';
  import Problems from '../parts/Problems.svelte';
  import { route } from '../state/route.svelte';
  import { session } from '../state/session.svelte';
  import { settings } from '../state/settings';

  const { workspace } = host;
  const { failure, world } = $derived(session);
  /** The story's page tells of these beside the editor, which must not jump while someone types. */
  const told = $derived(route.page === 'story');
</script>

{#if workspace.trouble}
  <div class="page"><Notice title={workspace.trouble} /></div>
{:else if failure && !told}
  <div class="page">
    <Notice title={failure.diagnostics.length ? 'The story has errors' : failure.message}>
      <Problems problems={failure.diagnostics.filter(({ severity }) => severity === 'error')} most={3} />
      <p class="row">
        {#if world}<span class="soft">This is the last world that ran.</span>{/if}
        {#if settings.anyParamSet}<button onclick={settings.resetParams}>Reset the params</button>{/if}
        {#if !failure.diagnostics.length}<button onclick={() => session.retry()}>Try again</button>{/if}
      </p>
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

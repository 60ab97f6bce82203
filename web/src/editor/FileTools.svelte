<!-- The story's files, and what can be done with the open one. -->
<script lang="ts">
  import { host } from '$host';
  import type { Draft } from '../api/types';
  import { ask, failureOf } from '../backend/host';
  import Notice from '../parts/Notice.svelte';
  import { route } from '../state/route.svelte';
  import { settings } from '../state/settings';
  import { channel } from './assist';

  let { file }: { file: Draft } = $props();

  const MOST_TABS = 3;
  const { workspace } = host;
  const short = (name: string) => name.replace(/^.*[\\/]/, '');
  const edited = $derived(workspace.edited(file.name));
  const conflict = $derived(workspace.inConflict(file.name));
  let trouble = $state<string>();
  let link = $state<{ address: string; copied: boolean }>();

  // Both are about the story as it was.
  $effect(() => {
    void [file.text, settings.seed];
    trouble = link = undefined;
  });

  const attempt = (work: () => Promise<void>) => () => work().catch((error) => (trouble = failureOf(error).message));

  const save = attempt(async () => workspace.save?.(file.name));

  const format = attempt(async () => {
    const { name, text } = file;
    const formatted = await ask(channel, 'format', { text });
    if (file.text === text) workspace.edit(name, formatted.text);
  });

  const share = attempt(async () => {
    const hash = route.to('', { story: await workspace.pack?.(), seed: settings.seed, years: settings.years });
    const address = location.href.split('#')[0] + hash;
    const copied = await navigator.clipboard?.writeText(address).then(
      () => true,
      () => false,
    );
    link = { address, copied };
  });

  function download() {
    const href = URL.createObjectURL(new Blob([file.text], { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: short(file.name) }).click();
    URL.revokeObjectURL(href);
  }

  function press(event: KeyboardEvent) {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!conflict) void save();
  }
</script>

<svelte:window onkeydown={press} />

<div class="row apart">
  {#if workspace.files.length > MOST_TABS}
    <select
      aria-label="File"
      value={file.name}
      onchange={(event) => (location.hash = route.to('story', { file: event.currentTarget.value }))}
    >
      {#each workspace.files as { name } (name)}
        <option value={name}>{short(name)}{workspace.edited(name) ? ' (edited)' : ''}</option>
      {/each}
    </select>
  {:else}
    <nav class="tabs" aria-label="Files">
      {#each workspace.files as { name } (name)}
        <a href={route.to('story', { file: name })} title={name} aria-current={name === file.name}>
          {short(name)}
          {#if workspace.edited(name)}<small>edited</small>{/if}
        </a>
      {/each}
    </nav>{/if}
  <div class="row">
    <button onclick={format}>Format</button>
    <button disabled={!edited} onclick={() => workspace.revert(file.name)}>Revert</button>
    {#if workspace.save}
      <button class="primary" disabled={!edited || conflict} onclick={save}>Save</button>
    {:else}
      <button onclick={download}>Download</button>
    {/if}
    {#if workspace.pack}<button class="primary" onclick={share}>Share</button>{/if}
  </div>
</div>

{#if conflict}
  <Notice title="{short(file.name)} has changed on disk since you began this edit">
    <p>Saving would overwrite that change, so it is switched off.</p>
    <p class="row">
      <button onclick={() => workspace.revert(file.name)}>Load the file from disk</button>
      <button onclick={download}>Download my edit</button>
    </p>
  </Notice>
{:else if trouble}
  <Notice title={trouble} />
{:else if link}
  <label class="field">
    <span class="label">{link.copied ? 'Copied: a' : 'A'} link with this story and seed</span>
    <input readonly value={link.address} onfocus={(event) => event.currentTarget.select()} />
  </label>
{/if}

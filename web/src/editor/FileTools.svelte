<!-- The story's files, and what can be done with the open one. -->
<script lang="ts">
  import { host } from '$host';
  import type { Draft } from '../api/types';
  import { ask } from '../backend/host';
  import { download } from '../lib/files';
  import { baseName, folderOf, isData } from '../lib/imports';
  import Notice from '../parts/Notice.svelte';
  import { Attempts } from '../state/attempts.svelte';
  import { canon } from '../state/canon.svelte';
  import { route } from '../state/route.svelte';
  import { settings } from '../state/settings';
  import { channel } from './assist';
  import PartName from './PartName.svelte';

  let { file }: { file: Draft } = $props();

  const MOST_TABS = 3;
  const { workspace } = host;
  const attempts = new Attempts();
  const conflicts = $derived(workspace.files.filter(({ name }) => workspace.inConflict(name)));
  const savable = $derived(workspace.files.some(({ name }) => workspace.edited(name) && !workspace.inConflict(name)));
  let link = $state<{ address: string; copied: boolean }>();
  let naming = $state<'new' | 'rename'>();

  // Both are about the story as it was.
  const asItIs = $derived(JSON.stringify([workspace.files, settings.seed, settings.years, settings.params]));
  $effect(() => {
    void asItIs;
    attempts.failed = link = undefined;
  });

  /** From the story's folder. */
  function path(name: string) {
    const folder = folderOf(workspace.files[0].name);
    return name.startsWith(folder) ? name.slice(folder.length) : name;
  }

  function mark(name: string) {
    if (workspace.hasOriginal(name)) return workspace.edited(name) ? 'edited' : '';
    return workspace.inConflict(name) ? 'gone' : workspace.save ? 'new' : '';
  }

  const open = (name: string) => (location.hash = route.to('story', { file: name }));

  const save = () => attempts.make(() => workspace.save?.());

  async function format() {
    const { name, text } = file;
    const formatted = await ask(channel, 'format', { text });
    if (file.text === text) workspace.edit(name, formatted.text);
  }

  async function share() {
    const hash = route.to('', { story: await workspace.library?.share(), seed: settings.seed, years: settings.years });
    const address = location.href.split('#')[0] + hash;
    const copied = await navigator.clipboard?.writeText(address).then(
      () => true,
      () => false,
    );
    link = { address, copied };
  }

  function remove() {
    if (!file.text || confirm(`Remove ${path(file.name)}? Its text is kept nowhere else.`)) workspace.revert(file.name);
  }

  function press(event: KeyboardEvent) {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    void save();
  }
</script>

<svelte:window onkeydown={press} />

<div class="row apart">
  <div class="row">
    {#if workspace.files.length > MOST_TABS}
      <select aria-label="Part" value={file.name} onchange={(event) => open(event.currentTarget.value)}>
        {#each workspace.files as { name } (name)}
          <option value={name}>{path(name)}{mark(name) && ` (${mark(name)})`}</option>
        {/each}
      </select>
    {:else}
      <nav class="tabs" aria-label="Files">
        {#each workspace.files as { name } (name)}
          <a href={route.to('story', { file: name })} title={name} aria-current={name === file.name}>
            {path(name)}
            {#if mark(name)}<small>{mark(name)}</small>{/if}
          </a>
        {/each}
      </nav>
    {/if}
    <button onclick={() => (naming = 'new')}>Add a part</button>
    {#if workspace.canRename(file.name)}<button onclick={() => (naming = 'rename')}>Rename</button>{/if}
  </div>
  <div class="row">
    {#if !isData(file.name)}<button onclick={() => attempts.make(format)}>Format</button>{/if}
    {#if workspace.hasOriginal(file.name)}
      <button disabled={!workspace.edited(file.name)} onclick={() => workspace.revert(file.name)}>Revert</button>
    {:else if file.name !== workspace.files[0].name}
      <button onclick={remove}>Remove</button>
    {/if}
    {#if workspace.save}<button class="primary" disabled={!savable} onclick={save}>Save</button>{/if}
    {#if workspace.library}<button class="primary" onclick={() => attempts.make(share)}>Share</button>{/if}
  </div>
</div>

{#if naming}
  {#key `${naming} ${file.name}`}
    <PartName
      initial={naming === 'new' ? '' : path(file.name)}
      onname={(path) => open(naming === 'new' ? workspace.addPart(path) : workspace.renamePart(file.name, path))}
      onclose={() => (naming = undefined)}
    />
  {/key}
{/if}
{#each conflicts as { name, text } (name)}
  {const gone = $derived(!workspace.hasOriginal(name))}
  <Notice title="{path(name)} has {gone ? 'left the story' : 'changed'} on disk since you began this edit">
    <p>
      {gone
        ? 'It was renamed, deleted or is no longer imported. Your edit is still here, to copy or download.'
        : 'Saving would overwrite that change, so Save leaves this file alone.'}
    </p>
    {#snippet actions()}
      <button onclick={() => workspace.revert(name)}>{gone ? 'Discard my edit' : 'Load the file from disk'}</button>
      <button onclick={() => download(baseName(name), text)}>Download my edit</button>
    {/snippet}
  </Notice>
{:else}
  {#if attempts.failed}
    <Notice {...attempts.failed} />
  {:else if link}
    <label class="field">
      <span class="label">
        {link.copied ? 'Copied: a' : 'A'} link with this story and seed{canon.kept && ', but not the kept history'}
      </span>
      <input readonly value={link.address} onfocus={(event) => event.currentTarget.select()} />
    </label>
  {/if}
{/each}

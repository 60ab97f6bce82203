<script module lang="ts">
  /** By story: the file that was last open. */
  const lastOpen: Record<string, string> = {};
</script>

<script lang="ts">
  import { host } from '$host';
  import { indentWithTab } from '@codemirror/commands';
  import { searchKeymap } from '@codemirror/search';
  import { highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
  import type { Problem } from '../api/types';
  import { ask } from '../backend/host';
  import { assist, channel } from '../editor/assist';
  import Editor from '../editor/Editor.svelte';
  import FileTools from '../editor/FileTools.svelte';
  import { indentation, moirai } from '../editor/language';
  import Preview from '../editor/Preview.svelte';
  import { baseName, isData } from '../lib/imports';
  import { route } from '../state/route.svelte';
  import { session } from '../state/session.svelte';
  import { entitle } from '../state/title.svelte';

  const { workspace } = host;
  const wanted = $derived(route.get('file') ?? lastOpen[workspace.story]);
  const file = $derived(workspace.files.find(({ name }) => name === wanted) ?? workspace.files[0]);
  const name = $derived(file.name);
  $effect(() => {
    lastOpen[workspace.story] = name;
    // So that Back, and a reload, come to the same file.
    if (!route.get('file') && workspace.files.length > 1) route.correct({ file: name });
  });
  entitle(() => baseName(name));
  let editor = $state<Editor>();

  let checked = $state.raw<Problem[]>([]);
  $effect(() => {
    const files = workspace.request(workspace.files);
    if (workspace.trouble) return;
    let current = true;
    const timer = setTimeout(async () => {
      const answer = await ask(channel, 'check', { files }).catch(() => undefined);
      if (current && answer) checked = answer.diagnostics;
    }, 150);
    return () => ((current = false), clearTimeout(timer));
  });
  /** A story that checks may still be refused, as for a param, or fault as it runs. */
  const problems = $derived.by(() => {
    if (checked.some(({ severity }) => severity === 'error')) return checked;
    if (session.failure) return session.failure.diagnostics;
    const fault = session.world?.status.fault;
    return fault ? [fault, ...checked] : checked;
  });

  const own = $derived(problems.filter(({ place }) => place.file === name));

  const line = $derived(route.whole('line'));
  const column = $derived(route.whole('column') ?? 1);
  $effect(() => {
    void route.visits;
    if (line) editor?.reveal(line, column);
  });

  const forData = [lineNumbers(), highlightActiveLine(), keymap.of(searchKeymap)];
  const forStories = [
    assist(() => ({ files: workspace.request(workspace.files), file: name })),
    moirai,
    indentation,
    keymap.of([indentWithTab]),
    forData,
  ];
</script>

<div class="page">
  <h1 class="unseen">Story</h1>
  <div class="source">
    <FileTools {file} />
    <div class="editor">
      {#key workspace.key(name)}
        <Editor
          bind:this={editor}
          label="Story"
          text={file.text}
          memory={workspace.key(name)}
          revision={workspace.revision(name)}
          problems={own}
          extensions={isData(name) ? forData : forStories}
          onedit={(text) => workspace.edit(name, text)}
        />
      {/key}
    </div>
    {#if !isData(name)}
      <p class="why">Tab takes a suggestion, and Ctrl+Space asks for one. Escape and then Tab leaves the editor.</p>
    {/if}
  </div>
  <Preview {problems} />
</div>

<style>
  .page {
    grid-template-columns: minmax(0, 2fr) minmax(0, 1fr);
    grid-template-rows: minmax(0, 1fr);
    max-width: 100rem;
    height: max(26rem, 100dvh - 6.1rem);
    padding-block: 1rem 0.5rem;
  }
  .source {
    display: flex;
    flex-direction: column;
    gap: 0.5rem;
  }
  .editor {
    flex: 1;
    min-height: 0;
  }
  .why {
    white-space: normal;
  }
  @media (width < 56rem) {
    .page {
      grid-template-columns: minmax(0, 1fr);
      grid-template-rows: 75dvh auto;
      height: auto;
    }
  }
</style>

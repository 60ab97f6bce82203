<!-- Asks for a kept thing's new text. It may also offer another amendment. -->
<script lang="ts">
  import type { Amendment } from '../api/types';
  import Failed from '../parts/Failed.svelte';
  import { Attempts } from '../state/attempts.svelte';
  import { amend } from './actions';

  interface Props {
    label: string;
    initial: string;
    verb: string;
    amendment: (text: string) => Amendment;
    other?: [verb: string, Amendment];
    onclose: () => void;
  }
  let { label, initial, verb, amendment, other, onclose }: Props = $props();
  let text = $derived(initial);
  const attempts = new Attempts();

  const make = (amendment: Amendment) => attempts.make(async () => (await amend(amendment), onclose()));

  function press(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }) {
    if (event.key === 'Escape') onclose();
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (text !== initial && !attempts.busy) event.currentTarget.form?.requestSubmit();
  }
</script>

<form class="row" onsubmit={(event) => (event.preventDefault(), make(amendment(text)))}>
  <textarea aria-label={label} required rows="1" bind:value={text} onkeydown={press} {@attach (box) => box.focus()}
  ></textarea>
  <button class="primary" disabled={attempts.busy || text === initial}>{verb}</button>
  {#if other}<button type="button" disabled={attempts.busy} onclick={() => make(other[1])}>{other[0]}</button>{/if}
  <button type="button" onclick={() => onclose()}>Cancel</button>
</form>
<Failed {attempts} />

<style>
  form {
    margin: 0.3rem 0;
  }
  textarea {
    padding: 0.3rem 0.65rem;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--card);
    color: inherit;
    font: inherit;
    field-sizing: content;
    resize: vertical;
    flex: 1 1 22rem;
    min-width: 0;
  }
</style>

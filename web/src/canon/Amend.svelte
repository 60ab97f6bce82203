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
</script>

<form class="row" onsubmit={(event) => (event.preventDefault(), make(amendment(text)))}>
  <input
    aria-label={label}
    required
    bind:value={text}
    onkeydown={({ key }) => key === 'Escape' && onclose()}
    {@attach (input) => input.focus()}
  />
  <button class="primary" disabled={attempts.busy || text === initial}>{verb}</button>
  {#if other}<button type="button" disabled={attempts.busy} onclick={() => make(other[1])}>{other[0]}</button>{/if}
  <button type="button" onclick={() => onclose()}>Cancel</button>
</form>
<Failed {attempts} />

<style>
  form {
    margin: 0.3rem 0;
  }
  input {
    flex: 1 1 22rem;
    min-width: 0;
  }
</style>

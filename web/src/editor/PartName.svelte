<!-- Asks for the name of a part. -->
<script lang="ts">
  import { message } from '../lib/format';
  import Notice from '../parts/Notice.svelte';

  interface Props {
    initial: string;
    /** Throws if the name will not do. */
    onname: (path: string) => void;
    onclose: () => void;
  }
  let { initial, onname, onclose }: Props = $props();
  let path = $derived(initial);
  let refusal = $state<string>();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    try {
      if (path !== initial) onname(path);
      onclose();
    } catch (error) {
      refusal = message(error);
    }
  }
</script>

<form class="row" onsubmit={submit}>
  <input
    aria-label="Name of the part"
    placeholder="people.moi"
    bind:value={path}
    oninput={() => (refusal = undefined)}
    onkeydown={({ key }) => key === 'Escape' && onclose()}
    {@attach (input) => input.focus()}
  />
  <button class="primary">OK</button>
  <button type="button" onclick={() => onclose()}>Cancel</button>
</form>
{#if refusal}<Notice title={refusal} />{/if}

<!-- An input or a choice that is one value of the address. -->
<script lang="ts">
  import { route } from '../state/route.svelte';

  interface Props {
    label: string;
    name: string;
    type?: 'search' | 'number';
    hint?: string | number;
    /** Each value with its text. The first is what holds when the address says nothing. */
    options?: [value: string, text: string][];
  }
  let { label, name, type = 'search', hint, options }: Props = $props();
  const id = $props.id();
  const value = $derived(route.get(name) ?? '');
</script>

<div class={['field', { wide: !options && type === 'search' }]}>
  <label class="label" for={id}>{label}</label>
  {#if options}
    <select {id} {value} onchange={(event) => route.set({ [name]: event.currentTarget.value })}>
      {#each options as [option, text] (option)}<option value={option}>{text}</option>{/each}
      {#if !options.some(([option]) => option === value)}<option>{value}</option>{/if}
    </select>
  {:else}
    <input
      {id}
      {type}
      {value}
      step="any"
      placeholder={hint?.toString()}
      oninput={(event) => route.set({ [name]: event.currentTarget.value }, name)}
    />
  {/if}
</div>

<style>
  .wide {
    flex: 1 1 10rem;
  }
  select {
    max-width: 11rem;
  }
</style>

<!-- A link to a place in the story, with or without its line. -->
<script lang="ts">
  import type { Place } from '../api/types';
  import { baseName } from '../lib/imports';
  import { sourceLink } from '../state/links';

  let { place, quoted = false }: { place: Place; quoted?: boolean } = $props();
  /** A story that a kept past was made under is in its save, and not in the editor. */
  const earlier = $derived(/ \(until -?\d+\)$/.test(place.file));
  const name = $derived(`${baseName(place.file)}:${place.line}`);
</script>

<span class={{ quoted }}>
  {#if earlier}<span class="soft">{name}</span>
  {:else if !['<query>', '<call>'].includes(place.file)}<a href={sourceLink(place)}>{name}</a>{/if}
  {#if quoted}<code>{place.code}</code>{/if}
</span>

<style>
  a,
  .soft {
    font-size: 0.8rem;
    white-space: nowrap;
  }
  .quoted {
    display: flex;
    flex-wrap: wrap;
    gap: 0 0.7rem;
    align-items: baseline;
    margin: 0.25rem 0;
    padding: 0.25rem 0.6rem;
    border-radius: 6px;
    background: color-mix(in srgb, var(--edge) 17%, transparent);
  }
  code {
    min-width: 0;
  }
</style>

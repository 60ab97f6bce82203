<!-- A link to a place in the story, with or without its line. -->
<script lang="ts">
  import type { Place } from '../api/types';
  import { sourceLink } from '../state/links';

  let { place, quoted = false }: { place: Place; quoted?: boolean } = $props();
</script>

<span class={{ quoted }}>
  {#if place.file !== '<query>'}<a href={sourceLink(place)}>{place.file.replace(/^.*[\\/]/, '')}:{place.line}</a>{/if}
  {#if quoted}<code>{place.code}</code>{/if}
</span>

<style>
  a {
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

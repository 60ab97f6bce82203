<!-- What each colour of a map stands for. -->
<script lang="ts">
  import type { MapArea, MapView } from '../api/types';
  import { figure } from '../lib/format';
  import { theme } from '../lib/theme.svelte';
  import { entityLink } from '../state/links';
  import { inksFor } from './inks';
  import { FLAT, modeOf } from './paint';

  let { map, onpoint }: { map: MapView; onpoint: (area?: MapArea) => void } = $props();
  const MOST = 60;
  const inks = $derived(inksFor(theme.dark));
  const strength = $derived(modeOf(map) === 'plain' ? 100 : 100 * FLAT);
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<ul aria-label="Legend" tabindex="0">
  {#each map.areas.slice(0, MOST) as area, at (at)}
    <li onpointerenter={() => onpoint(area)} onpointerleave={() => onpoint()}>
      <i style:background="color-mix(in srgb, {inks.wash(area.colour)} {strength}%, {inks.paper})"></i>
      {#if area.entity}<a href={entityLink(area.entity)}>{area.name}</a>{:else}<span>{area.name}</span>{/if}
    </li>
  {/each}
  {#if map.areas.length > MOST}<li class="soft">and {figure(map.areas.length - MOST)} more</li>{/if}
</ul>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(7rem, 1fr));
    grid-auto-rows: max-content;
    column-gap: 0.6rem;
    /* However many there are, the records stay in sight. */
    max-height: 14.3rem;
    overflow-y: auto;
  }
  ul:empty {
    display: none;
  }
  li {
    display: flex;
    gap: 0.45rem;
    align-items: center;
    min-height: 1.5rem;
    padding-block: 0.15rem;
    font: 0.86rem/1.1 var(--serif);
  }
  i {
    flex: none;
    width: 0.95rem;
    height: 0.75rem;
    border: 1px solid light-dark(#3b302488, #c4b89966);
    border-radius: 2px;
  }
  a,
  span {
    min-width: 0;
    color: inherit;
  }
</style>

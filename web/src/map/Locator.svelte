<!-- Where an entity is, on a small map that leads to the large one. -->
<script lang="ts">
  import { asOf } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import Pin from './Pin.svelte';
  import { readMap } from './read.svelte';
  import Sheet from './Sheet.svelte';
  import { around, boxOf, type Frame, held, letteringAt } from './view';

  let { entity }: { entity: string } = $props();
  let [width, height] = $state([0, 0]);

  // The first answer says where to look, and the next is lettered for that.
  let frame = $state.raw<Frame>();
  const { map, terrain } = readMap(() => ({
    entity,
    lettering: letteringAt(frame?.scale ?? 1),
    within: frame && boxOf(frame),
  }));
  const found = $derived(map.value?.found);
  $effect(() => {
    if (!found || !terrain.value || !width) return;
    const next = held(around(found, [width, height], 1.2), terrain.value.size, [width, height]);
    if (JSON.stringify(next) !== JSON.stringify(frame)) frame = next;
  });
</script>

{#if found !== null && !map.failure && !terrain.failure}
  <a
    class="card"
    aria-label="See it on the map"
    href={route.to('map', { entity, year: asOf() })}
    bind:clientWidth={width}
    bind:clientHeight={height}
  >
    {#if found && frame && map.value && terrain.value}
      <Sheet terrain={terrain.value} map={map.value} {frame} outlines={[map.value.areas[found.area ?? -1]?.outline]} />
      {#if found.at && found.area === null}<Pin {frame} at={found.at} />{/if}
    {/if}
    <span class="button">See it on the map</span>
  </a>
{/if}

<style>
  a {
    position: relative;
    aspect-ratio: 3 / 2;
    padding: 0;
    overflow: clip;
    color: inherit;
  }
  span {
    position: absolute;
    right: 0.5rem;
    bottom: 0.5rem;
    height: 1.7rem;
    font-size: 0.8rem;
  }
</style>

<!-- The map, its years, its colours and its records, side by side. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { MapArea } from '../api/types';
  import Answered from '../parts/Answered.svelte';
  import EntitySearch from '../parts/EntitySearch.svelte';
  import Field from '../parts/Field.svelte';
  import SummaryOf from '../parts/SummaryOf.svelte';
  import Surface, { type View } from '../parts/Surface.svelte';
  import { entityLink } from '../state/links';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';
  import { entitle } from '../state/title.svelte';
  import Cartouche from './Cartouche.svelte';
  import Handout from './Handout.svelte';
  import Happenings, { placesOf } from './Happenings.svelte';
  import Legend from './Legend.svelte';
  import Pin from './Pin.svelte';
  import Player from './Player.svelte';
  import { readMap } from './read.svelte';
  import Sheet from './Sheet.svelte';
  import { around, boxOf, CLOSEST, grown, held, letteringAt, onScreen, type Point, thingsAt } from './view';

  /** The `colour` of the address that leaves the land bare. No property is called so. */
  const BARE = '-';
  const WHOLE: View = { x: 0, y: 0, scale: 0 };
  /** How long a view must rest before it is painted and goes into the address. */
  const REST = 140;

  let [width, height, crowded] = $state([0, 0, false]);
  const colour = $derived(route.get('colour') === BARE ? '' : route.get('colour'));
  const entity = $derived(route.get('entity'));
  const { map, terrain } = readMap(() => {
    if (!frame) return;
    const within = crowded ? grown(boxOf(frame), 20) : undefined;
    return { colour, entity, lettering: letteringAt(frame.scale), within };
  });
  const found = $derived(entity ? map.value?.found : undefined);
  $effect(() => void (crowded = map.value?.crowded ?? untrack(() => crowded)));
  entitle(() => found?.entity.name);

  const at = $derived(route.get('at'));
  const page = $derived(terrain.value?.size);
  const hold = (view: View) => (page && width && height ? held(view, page, [width, height]) : undefined);
  /** What is painted. */
  const frame = $derived.by(() => {
    const [x, y, scale] = (at ?? '').split('_').map(parseFloat);
    return hold([x, y, scale].every(Number.isFinite) ? { x, y, scale } : WHOLE);
  });
  /** Where a gesture has taken the view since. */
  let moved = $state.raw<ReturnType<typeof hold>>();
  const view = $derived(moved ?? frame);

  function settle(to: View) {
    const { x, y, scale } = hold(to)!;
    const whole = scale <= hold(WHOLE)!.scale * 1.001;
    route.correct({ at: whole ? null : [x.toFixed(2), y.toFixed(2), scale.toFixed(4)].join('_') });
    moved = undefined;
  }
  $effect(() => {
    const to = moved;
    const timer = to && setTimeout(() => settle(to), REST);
    return () => clearTimeout(timer);
  });

  /** What is sought is brought into view once, unless the address has a view already. */
  let shown = untrack(() => at && entity);
  $effect(() => {
    if (!found || found.entity.id !== entity || shown === entity) return;
    shown = entity;
    untrack(() => settle(around(found, [width, height], 2)));
  });

  function seek(id: string) {
    shown = undefined;
    route.set({ entity: id });
    if (found?.entity.id === id) settle(around(found, [width, height], 2));
  }

  let [pointer, raised, picked] = $state<[Point?, number?, MapArea?]>([]);
  const under = (point: Point) => map.value && view && thingsAt(map.value, point, 8 / view.scale);
  const hovered = $derived(pointer && under(pointer));

  async function open(point: Point) {
    const things = under(point);
    const cell = () => current().ask('cell', { at: point });
    const id = things?.mark?.entity.id ?? things?.area?.entity ?? (await cell().catch(() => null))?.id;
    if (id && route.page === 'map') location.hash = entityLink(id);
  }

  let usual = $state<string | null>();
  $effect(() => {
    if (colour === undefined && map.value && !map.stale) usual = map.value.colour;
  });
  const colourings = $derived([
    ['', usual ?? (usual === null ? 'nothing' : 'territory')],
    ...(usual === null ? [] : [[BARE, 'nothing']]),
    ...(terrain.value?.colourings ?? []).filter((by) => by !== usual || by === colour).map((by) => [by, by]),
  ] as [string, string][]);
</script>

<div class="page atlas">
  <div class="stack main">
    <div class={['frame card', { linked: hovered?.mark ?? hovered?.area?.entity }]}>
      <Surface
        label="Map"
        view={view ?? WHOLE}
        range={[hold(WHOLE)?.scale ?? 1, CLOSEST]}
        bind:width
        bind:height
        onmove={(to) => (moved = hold(to))}
        onfit={() => frame && settle(WHOLE)}
        onpoint={(point) => (pointer = point)}
        onpick={open}
      >
        {#if terrain.value && map.value && frame && view}
          {const outlines = $derived([picked?.outline, map.value.areas[found?.area ?? -1]?.outline])}
          <Sheet terrain={terrain.value} map={map.value} {frame} {moved} {outlines} />
          {#if found?.at && found.area === null}<Pin frame={view} at={found.at} />{/if}
          {#each placesOf(map.value) as at, nth (nth)}
            <Pin frame={view} {at} number={nth + 1} raised={raised === nth + 1} />
          {/each}
          {#if pointer && (hovered?.mark || hovered?.area)}
            {const [x, y] = $derived(onScreen(view, pointer))}
            <p
              class={['tip', { flipped: x > width - 200 }]}
              style:left="{x}px"
              style:top="{Math.min(y, height - 50)}px"
            >
              <b>{hovered.mark?.entity.name}</b>
              {hovered.area?.name}
            </p>
          {/if}
        {/if}
      </Surface>
      {#if terrain.value && map.value && view}
        <Cartouche title={current().title} year={map.value.year} terrain={terrain.value} scale={view.scale} />
      {/if}
    </div>
    <Player behind={map.stale} />
  </div>

  <div class="stack side">
    <div class="row fields">
      <Field label="Colour by" name="colour" options={colourings} />
      <Handout {colour} />
    </div>
    <EntitySearch label="Find on the map" hint="Find on the map" onpick={seek} />
    <div class="stack lists">
      <Answered answer={terrain.failure ? { ...terrain, value: undefined } : map}>
        {#snippet children(map)}
          {#if entity}
            <p class="row apart sought">
              {#if found}<a class="name" href={entityLink(entity)}>{found.entity.name}</a>{:else}
                <span class="soft"><a class="name" href={entityLink(entity)}>{entity}</a> is not on this map.</span>
              {/if}
              <a class="why" href={route.with({ entity: null })}>clear</a>
            </p>
            <SummaryOf {entity} small />
          {/if}
          <Legend {map} onpoint={(area) => (picked = area)} />
          <Happenings
            {map}
            onpoint={(number) => (raised = number)}
            onpick={([x, y]) => settle({ x, y, scale: Math.max(view!.scale, 2) })}
          />
        {/snippet}
      </Answered>
    </div>
  </div>
</div>

<style>
  .atlas {
    --tall: max(22rem, 100dvh - 11.6rem);
    grid-template-columns: minmax(0, 1fr) 18.5rem;
    max-width: calc(var(--tall) * 1.6 + 24rem);
    padding: 1rem clamp(1rem, 1.5vw, 2rem) 0.8rem;
  }
  .main {
    gap: 0.7rem;
  }
  .frame {
    position: relative;
    height: var(--tall);
    padding: 0;
    border-color: var(--edge);
    border-radius: 8px;
  }
  .linked :global(.surface) {
    cursor: pointer;
  }
  .tip {
    position: absolute;
    z-index: 2;
    padding: 0.15rem 0.55rem;
    border-radius: 6px;
    background: var(--ink);
    color: var(--paper);
    font: 0.85rem/1.5 var(--serif);
    white-space: nowrap;
    pointer-events: none;
    translate: 14px 16px;
  }
  .flipped {
    translate: calc(-100% - 8px) 16px;
  }
  .side {
    grid-template-rows: auto auto minmax(0, 1fr);
    gap: 0.6rem;
    height: calc(var(--tall) + 2.8rem);
  }
  .side :global(:is(.field, select, [role='combobox'])) {
    flex: 1;
    width: 100%;
    max-width: none;
  }
  .lists {
    /* A busy year scrolls, and does not squeeze the legend. */
    grid-auto-rows: max-content;
    gap: 0.8rem;
    overflow-y: auto;
  }
  @media (width < 56rem) {
    .atlas {
      grid-template-columns: minmax(0, 1fr);
      padding-top: 0;
    }
    .frame {
      height: min(92vw, 70dvh);
      margin-inline: -1rem;
      border-width: 0 0 1px;
      border-radius: 0;
    }
    .side {
      height: auto;
      min-height: 60dvh;
    }
  }
</style>

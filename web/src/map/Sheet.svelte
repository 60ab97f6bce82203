<!-- A year's map, painted for one frame. While the view is `moved` from that, the painting is only shifted and scaled. -->
<script lang="ts">
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import type { MapView, TerrainView } from '../api/types';
  import { theme } from '../lib/theme.svelte';
  import { inksFor } from './inks';
  import { aim, FONT, lay, modeOf, paintAreas, paintGround, paintNames, paintRelief, paintWays } from './paint';
  import { boxOf, type Frame, onScreen } from './view';

  interface Props {
    terrain: TerrainView;
    map: MapView;
    frame: Frame;
    moved?: Frame;
    /** The outlines of areas to pick out. */
    outlines?: (string | undefined)[];
  }
  let { terrain, map, frame, moved, outlines = [] }: Props = $props();

  const inks = $derived(inksFor(theme.dark));
  const density = $derived(Math.min(devicePixelRatio.current ?? 1, 3));
  const mode = $derived(modeOf(map));

  function layer(paint: typeof paintGround) {
    const brush = new OffscreenCanvas(1, 1).getContext('2d')!;
    aim(brush, frame, density);
    paint(brush, frame, terrain, mode, inks);
    return brush.canvas;
  }
  const ground = $derived(layer(paintGround));
  const relief = $derived(layer(paintRelief));

  /** A canvas does not wait for a typeface, or paint again when it comes. */
  let fonts = $state(0);
  $effect(() => {
    const text = map.labels.flatMap(({ lines }) => lines).join('');
    if (!document.fonts.check(`1px ${FONT}`, text))
      document.fonts.load(`1px ${FONT}`, text).then(() => fonts++, Object);
  });

  function paint(canvas: HTMLCanvasElement) {
    void fonts;
    const brush = canvas.getContext('2d', { alpha: false })!;
    aim(brush, frame, density);
    lay(brush, ground);
    paintAreas(brush, frame, map, inks);
    lay(brush, relief);
    paintWays(brush, frame, map, inks);
    paintNames(brush, frame, map, inks);
  }

  const view = $derived(moved ?? frame);
  const viewBox = $derived.by(() => {
    const [left, top, right, bottom] = boxOf(view);
    return [left, top, right - left, bottom - top].join(' ');
  });
  const shift = $derived(moved && onScreen(moved, boxOf(frame).slice(0, 2) as [number, number]));
</script>

{#if moved}
  <!-- A sketch, for what a drag brings into view before it is painted. -->
  <svg {viewBox} aria-hidden="true" fill-rule="evenodd" style:background={terrain.atSea ? inks.sea : inks.paper}>
    {#if terrain.land}<rect width={terrain.size[0]} height={terrain.size[1]} fill={inks.sea} />{/if}
    <path d={terrain.land} fill={inks.paper} />
    {#each map.areas as { outline, colour }, at (at)}<path d={outline} fill={inks.wash(colour)} opacity="0.35" />{/each}
  </svg>
{/if}
<canvas
  aria-hidden="true"
  data-year={map.year}
  style:width="{frame.width}px"
  style:height="{frame.height}px"
  style:transform={moved && shift && `translate(${shift[0]}px, ${shift[1]}px) scale(${moved.scale / frame.scale})`}
  {@attach paint}
></canvas>
{#if outlines.some(Boolean)}
  <svg {viewBox} aria-hidden="true" class="picked" fill={inks.mark} stroke={inks.name}>
    {#each outlines as d, at (at)}<path {d} />{/each}
  </svg>
{/if}

<style>
  svg,
  canvas {
    position: absolute;
    top: 0;
    left: 0;
    width: 100%;
    height: 100%;
    transform-origin: 0 0;
  }
  .picked path {
    fill: none;
    stroke-width: 1.75px;
    stroke-linejoin: round;
    vector-effect: non-scaling-stroke;
  }
</style>

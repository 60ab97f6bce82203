<!-- Lines over the years. The legend is ours, so that it can give the values under the pointer. -->
<script lang="ts">
  import uPlot from 'uplot';
  import 'uplot/dist/uPlot.min.css';
  import { figure } from '../lib/format';
  import { theme } from '../lib/theme.svelte';
  import { session } from '../state/session.svelte';

  interface Props {
    title: string;
    years: number[];
    lines: { label: string; values: (number | null)[] }[];
    height?: number;
  }
  let { title, years, lines, height = 200 }: Props = $props();

  const HUES = ['thread', 'link', 'warn', 'good', 'secret', 'soft'];
  const hue = (at: number) => `var(--${HUES[at % HUES.length]})`;
  const dashed = (at: number) => at >= HUES.length;

  const alone = (values: (number | null)[]) =>
    values.flatMap((value, at) => (value !== null && values[at - 1] == null && values[at + 1] == null ? at : []));

  let width = $state(0);
  let pointed = $state<number | null>(null);
  const shown = $derived(Math.min(pointed ?? Infinity, years.length - 1));

  const canonEnd = $derived(session.world?.recipe.kept?.year ?? Infinity);

  function plot(host: HTMLElement) {
    void theme.dark;
    if (!width) return;
    // A canvas knows no CSS variables, so the browser works each colour out on the host.
    const resolve = (colour: string) => ((host.style.color = colour), getComputedStyle(host).color);
    const axis = {
      stroke: resolve('var(--soft)'),
      font: `11px ${getComputedStyle(host).fontFamily}`,
      ticks: { show: false },
    };
    const whole = [0, 1, 2, 3, 4, 5, 6, 9, 12].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));
    const short = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });
    const [end, wash] = [canonEnd, resolve('color-mix(in srgb, var(--edge) 22%, transparent)')];
    function shadeFuture(chart: uPlot) {
      if (end >= years[years.length - 1]) return;
      const { ctx, bbox } = chart;
      const from = Math.max(bbox.left, chart.valToPos(end, 'x', true));
      ctx.save();
      ctx.fillStyle = wash;
      ctx.fillRect(from, bbox.top, bbox.left + bbox.width - from, bbox.height);
      ctx.restore();
    }
    const options: uPlot.Options = {
      width,
      height,
      legend: { show: false },
      padding: [8, 14, 0, 0],
      cursor: { y: false },
      scales: {
        x: { time: false },
        y: { range: (_, min, max) => uPlot.rangeNum(Math.min(0, min), max || 1, 0.1, true) },
      },
      axes: [
        { ...axis, size: 26, incrs: whole, grid: { show: false }, values: (_, ticks) => ticks.map(String) },
        {
          ...axis,
          size: 42,
          grid: { stroke: resolve('var(--line)'), width: 1 },
          values: (_, ticks) => ticks.map(short.format),
        },
      ],
      series: [
        {},
        ...lines.map((_, at) => ({
          stroke: resolve(hue(at)),
          fill: lines.length === 1 ? resolve(`color-mix(in srgb, ${hue(at)} 11%, transparent)`) : undefined,
          dash: dashed(at) ? [6, 4] : undefined,
          width: 1.75,
          // A value between two gaps makes no line.
          points: { show: false, filter: () => alone(lines[at].values) },
        })),
      ],
      hooks: { drawAxes: [shadeFuture], setCursor: [({ cursor }) => void (pointed = cursor.idx ?? null)] },
    };
    const chart = new uPlot(options, [years, ...lines.map((line) => line.values)], host);
    return () => chart.destroy();
  }
</script>

<figure aria-label={title} bind:clientWidth={width}>
  <div style:height="{height}px" {@attach plot}></div>
  <figcaption class="row">
    {#if years[1] - years[0] > 1}<span class="soft step">Every {figure(years[1] - years[0])} years</span>{/if}
    <span class="soft">In {years[shown]}{years[shown] > canonEnd ? ', not kept' : ''}</span>
    {#each lines as line, at (at)}
      {const value = $derived(line.values[shown])}
      <span class="key">
        <i style:border-color={hue(at)} class={{ dashed: dashed(at) }}></i>{line.label}
        <b>{value == null ? '–' : figure(value)}</b>
      </span>
    {/each}
  </figcaption>
</figure>

<style>
  figure {
    min-width: 0;
    overflow: hidden;
  }
  figcaption {
    gap: 0.1rem 0.9rem;
    font-size: 0.8rem;
    font-variant-numeric: tabular-nums;
  }
  .step {
    order: 1;
    margin-left: auto;
  }
  i {
    display: inline-block;
    width: 0.8rem;
    margin-right: 0.35rem;
    border-top: 3px solid;
    vertical-align: middle;
  }
  .dashed {
    border-top-style: dotted;
  }
</style>

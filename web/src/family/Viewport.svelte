<!-- The frame in which a tree is panned and zoomed. -->
<script lang="ts">
  import { type Snippet, untrack } from 'svelte';
  import Surface from '../parts/Surface.svelte';

  type Box = { left: number; top: number; right: number; bottom: number };
  interface Props {
    label: string;
    bounds: Box;
    /** What must be in view, if all of it would be too small to read. The view starts afresh when `key` changes. */
    focus: Box;
    key: string;
    children: Snippet;
  }
  let { label, bounds, focus, key, children }: Props = $props();

  const [LEAST, READABLE, MOST] = [0.05, 0.7, 2.5];
  let [width, height] = $state([0, 0]);
  let view = $state.raw({ x: 0, y: 0, scale: 1 });

  function fit(least = LEAST) {
    const { left, top, right, bottom } = bounds;
    const holding = (box: Box) =>
      Math.min(1, width / (box.right - box.left + 60), height / (box.bottom - box.top + 60));
    const scale = Math.max(LEAST, Math.min(least, holding(focus)), holding(bounds));
    const centre = (low: number, high: number, wanted: number, size: number) => {
      const half = size / scale / 2 - 30;
      return high - low <= 2 * half + 1 ? (low + high) / 2 : Math.min(Math.max(wanted, low + half), high - half);
    };
    view = {
      x: centre(left, right, (focus.left + focus.right) / 2, width),
      y: centre(top, bottom, (focus.top + focus.bottom) / 2, height),
      scale,
    };
  }

  const measured = $derived(width > 0);
  $effect(() => {
    void key;
    if (measured) untrack(() => fit(READABLE));
  });
</script>

<div class="frame card">
  <Surface {label} {view} range={[LEAST, MOST]} bind:width bind:height onmove={(to) => (view = to)} onfit={fit}>
    <div class="plane" style:transform="scale({view.scale}) translate({-view.x}px, {-view.y}px)">
      {@render children()}
    </div>
  </Surface>
</div>

<style>
  .frame {
    position: relative;
    height: max(24rem, 100dvh - 17rem);
    padding: 0;
    background: radial-gradient(var(--line) 1px, transparent 1px) 0 0 / 22px 22px var(--card);
  }
  .plane {
    position: absolute;
    top: 50%;
    left: 50%;
  }
</style>

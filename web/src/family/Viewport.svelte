<!-- A surface that pans and zooms, by mouse, touch and keyboard. -->
<script lang="ts">
  import { type Snippet, untrack } from 'svelte';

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
  /** The point in the middle of the view, and the scale. */
  let view = $state({ x: 0, y: 0, scale: 1 });
  let surface: HTMLElement;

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

  function pan(dx: number, dy: number) {
    view.x -= dx / view.scale;
    view.y -= dy / view.scale;
  }

  /** From the middle of the view to a point on the screen. */
  function offset(x: number, y: number) {
    const box = surface.getBoundingClientRect();
    return [x - box.left - box.width / 2, y - box.top - box.height / 2];
  }

  function zoom(factor: number, [dx, dy] = [0, 0] as number[]) {
    pan(-dx, -dy);
    view.scale = Math.min(MOST, Math.max(LEAST, view.scale * factor));
    pan(dx, dy);
  }

  const pointers: Record<number, PointerEvent> = {};
  let travelled = 0;
  const apart = (a: PointerEvent, b: PointerEvent) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  function drag(event: PointerEvent) {
    const last = pointers[event.pointerId];
    if (!last) return;
    const other = Object.values(pointers).find((pointer) => pointer !== last);
    if (other) zoom(apart(event, other) / (apart(last, other) || 1), offset(other.clientX, other.clientY));
    else pan(event.clientX - last.clientX, event.clientY - last.clientY);
    travelled += apart(event, last);
    pointers[event.pointerId] = event;
  }
  const release = (event: PointerEvent) => delete pointers[event.pointerId];

  function wheel(event: WheelEvent) {
    event.preventDefault();
    zoom(Math.exp(-Math.max(-100, Math.min(100, event.deltaY)) / 400), offset(event.clientX, event.clientY));
  }

  const KEYS: Record<string, () => void> = {
    ArrowLeft: () => pan(80, 0),
    ArrowRight: () => pan(-80, 0),
    ArrowUp: () => pan(0, 80),
    ArrowDown: () => pan(0, -80),
    '+': () => zoom(1.25),
    '=': () => zoom(1.25),
    '-': () => zoom(0.8),
    '0': () => fit(),
  };
  function press(event: KeyboardEvent) {
    if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    KEYS[event.key]();
  }

  /** Brings a link into view when the keyboard reaches it. */
  function reveal({ target }: FocusEvent) {
    if (!(target instanceof HTMLAnchorElement) || !target.matches(':focus-visible')) return;
    const box = target.getBoundingClientRect();
    const [dx, dy] = offset(box.left + box.width / 2, box.top + box.height / 2);
    if (2 * Math.abs(dx) + box.width > width || 2 * Math.abs(dy) + box.height > height) pan(-dx, -dy);
  }
</script>

<svelte:window onpointermove={drag} onpointerup={release} onpointercancel={release} />

<div class="frame card">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
  <div
    class="surface"
    role="application"
    aria-label="{label}. Arrow keys move it, plus and minus zoom, and 0 fits it."
    tabindex="0"
    bind:this={surface}
    bind:clientWidth={width}
    bind:clientHeight={height}
    onpointerdown={(event) => event.button === 0 && ((pointers[event.pointerId] = event), (travelled = 0))}
    onclickcapture={(event) => event.detail > 0 && travelled > 5 && event.preventDefault()}
    ondragstart={(event) => event.preventDefault()}
    onwheel={wheel}
    onkeydown={press}
    onfocusin={reveal}
  >
    <div class="plane" style:transform="scale({view.scale}) translate({-view.x}px, {-view.y}px)">
      {@render children()}
    </div>
  </div>
  <div class="tools row">
    <button aria-label="Zoom out" onclick={() => zoom(0.8)}>−</button>
    <button aria-label="Zoom in" onclick={() => zoom(1.25)}>+</button>
    <button onclick={() => fit()}>Fit</button>
  </div>
</div>

<style>
  .frame {
    position: relative;
    height: max(24rem, 100dvh - 17rem);
    padding: 0;
  }
  .surface {
    position: absolute;
    inset: 0;
    overflow: clip;
    border-radius: inherit;
    background: radial-gradient(var(--line) 1px, transparent 1px) 0 0 / 22px 22px;
    cursor: grab;
    touch-action: none;
    user-select: none;
  }
  .plane {
    position: absolute;
    top: 50%;
    left: 50%;
  }
  .tools {
    position: absolute;
    right: 0.7rem;
    bottom: 0.7rem;
    gap: 0.3rem;
  }
</style>

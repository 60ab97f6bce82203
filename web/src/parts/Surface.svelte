<script lang="ts" module>
  /** The point in the middle of a view, and the pixels to one unit. */
  export interface View {
    x: number;
    y: number;
    scale: number;
  }
</script>

<!-- Fills its parent, and turns the mouse, touch and the keyboard into panning and zooming. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  type Point = [x: number, y: number];
  interface Props {
    label: string;
    view: View;
    /** The least and the greatest scale. */
    range: [number, number];
    width?: number;
    height?: number;
    onmove: (view: View) => void;
    onfit: () => void;
    /** Told where a mouse rests, or that it has left or begun to drag. */
    onpoint?: (at?: Point) => void;
    /** Told of a click that was no drag. */
    onpick?: (at: Point) => void;
    children: Snippet;
  }
  let {
    label,
    view,
    range,
    width = $bindable(),
    height = $bindable(),
    onmove,
    onfit,
    onpoint,
    onpick,
    children,
  }: Props = $props();
  let surface: HTMLElement;

  /** From the middle of the view to a point on the screen. */
  function offset(x: number, y: number): Point {
    const box = surface.getBoundingClientRect();
    return [x - box.left - box.width / 2, y - box.top - box.height / 2];
  }

  function under({ clientX, clientY }: MouseEvent): Point {
    const [dx, dy] = offset(clientX, clientY);
    return [view.x + dx / view.scale, view.y + dy / view.scale];
  }

  const pan = (dx: number, dy: number) => onmove({ ...view, x: view.x - dx / view.scale, y: view.y - dy / view.scale });

  function zoom(factor: number, [dx, dy]: Point = [0, 0]) {
    const scale = Math.min(range[1], Math.max(range[0], view.scale * factor));
    const shift = 1 / view.scale - 1 / scale;
    onmove({ x: view.x + dx * shift, y: view.y + dy * shift, scale });
  }

  const pointers: Record<number, PointerEvent> = {};
  let travelled = 0;
  const apart = (a: PointerEvent, b: PointerEvent) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  function drag(event: PointerEvent) {
    const last = pointers[event.pointerId];
    const rests = !last && event.pointerType === 'mouse' && surface.contains(event.target as Node);
    onpoint?.(rests ? under(event) : undefined);
    if (!last) return;
    const other = Object.values(pointers).find((pointer) => pointer !== last);
    if (other) zoom(apart(event, other) / (apart(last, other) || 1), offset(other.clientX, other.clientY));
    else pan(event.clientX - last.clientX, event.clientY - last.clientY);
    travelled += apart(event, last);
    pointers[event.pointerId] = event;
  }
  const release = (event: PointerEvent) => delete pointers[event.pointerId];

  function click(event: MouseEvent) {
    if (!event.detail) return;
    if (travelled > 5) event.preventDefault();
    else onpick?.(under(event));
  }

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
    '0': () => onfit(),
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
    if (2 * Math.abs(dx) + box.width > width! || 2 * Math.abs(dy) + box.height > height!) pan(-dx, -dy);
  }
</script>

<svelte:window onpointermove={drag} onpointerup={release} onpointercancel={release} />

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
  onclickcapture={click}
  ondragstart={(event) => event.preventDefault()}
  onwheel={wheel}
  onkeydown={press}
  onfocusin={reveal}
>
  {@render children()}
</div>
<div class="tools row">
  <button aria-label="Zoom out" onclick={() => zoom(0.8)}>−</button>
  <button aria-label="Zoom in" onclick={() => zoom(1.25)}>+</button>
  <button onclick={() => onfit()}>Fit</button>
</div>

<style>
  .surface {
    position: absolute;
    inset: 0;
    overflow: clip;
    border-radius: inherit;
    cursor: grab;
    touch-action: none;
    user-select: none;
  }
  .tools {
    position: absolute;
    right: 0.7rem;
    bottom: 0.7rem;
    gap: 0.3rem;
  }
</style>

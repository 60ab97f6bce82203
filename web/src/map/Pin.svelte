<!-- Points at a place on a map: with a number for what happened there, or as a ring for what was sought. -->
<script lang="ts">
  import { type Frame, onScreen, type Point } from './view';

  let { frame, at, number, raised }: { frame: Frame; at: Point; number?: number; raised?: boolean } = $props();
  const [x, y] = $derived(onScreen(frame, at));
</script>

<div class={[number ? 'pin' : 'ring', { raised }]} style:left="{x}px" style:top="{y}px" aria-hidden="true">
  <b>{number}</b>
</div>

<style>
  div {
    position: absolute;
    border-radius: 50%;
    pointer-events: none;
  }
  .ring {
    width: 26px;
    height: 26px;
    border: 2.5px solid var(--thread);
    box-shadow:
      0 0 0 2px var(--card),
      0 0 0 9px color-mix(in srgb, var(--thread) 25%, transparent);
    translate: -50% -50%;
  }
  .pin {
    display: grid;
    place-content: center;
    width: 21px;
    height: 21px;
    border: 1.5px solid var(--card);
    border-bottom-left-radius: 0;
    background: var(--thread);
    color: var(--paper);
    font: 0.7rem/1 var(--sans);
    box-shadow: -1px 1px 4px #0006;
    transform-origin: 0 100%;
    translate: 0 calc(-100% - 2px);
    rotate: -45deg;
  }
  .pin b {
    rotate: 45deg;
  }
  .raised {
    z-index: 1;
    scale: 1.4;
  }
</style>

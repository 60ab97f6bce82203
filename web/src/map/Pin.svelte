<!-- Points at a place on a map: with a number for what happened there, or with a glow for what was sought. -->
<script lang="ts">
  import { type Frame, onScreen, type Point } from './view';

  let { frame, at, number, raised }: { frame: Frame; at: Point; number?: number; raised?: boolean } = $props();
  const [x, y] = $derived(onScreen(frame, at));
</script>

{#if !number}<div class="ring" style:left="{x}px" style:top="{y}px"></div>{/if}
<div class={['pin', { raised, sought: !number }]} style:left="{x}px" style:top="{y}px" aria-hidden="true">
  <b>{number}</b>
</div>

<style>
  div {
    position: absolute;
    border-radius: 50%;
    pointer-events: none;
  }
  .ring {
    width: 70px;
    height: 70px;
    border: 1px solid color-mix(in srgb, var(--link) 55%, transparent);
    background: color-mix(in srgb, var(--link) 12%, transparent);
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
  .sought {
    background: radial-gradient(var(--card) 3px, var(--link) 3.8px);
    scale: 1.25;
  }
  .raised {
    z-index: 1;
    scale: 1.4;
  }
</style>

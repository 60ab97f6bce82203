<!-- A button that opens a panel, until Escape or a press elsewhere. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    /** Whether something in it is not as usual. */
    changed?: boolean;
    open?: boolean;
    children: Snippet;
  }
  let { label, changed = false, open = $bindable(false), children }: Props = $props();
  let menu: HTMLElement;

  /** Holds the panel within the window. */
  function place(panel: HTMLElement) {
    const most = document.documentElement.clientWidth - panel.offsetWidth - 12;
    if (open) panel.style.left = `${Math.max(12, Math.min(menu.getBoundingClientRect().left, most))}px`;
  }
</script>

<svelte:window
  onpointerdown={({ target }) => !menu.contains(target as Node) && (open = false)}
  onkeydown={({ key }) => key === 'Escape' && (open = false)}
/>

<details bind:this={menu} bind:open>
  <summary class={['button', { changed }]}>{label}</summary>
  <div class="card stack" {@attach place}>{@render children()}</div>
</details>

<style>
  .changed {
    border-color: var(--thread);
    color: var(--thread);
  }
  div {
    position: absolute;
    z-index: 10;
    left: 12px;
    width: 19rem;
    max-height: 75vh;
    margin-top: 0.4rem;
    overflow-y: auto;
    box-shadow: var(--shadow);
  }
</style>

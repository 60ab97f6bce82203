<!-- Chooses the `year` of the address. Its right end is the present, which follows the world as it runs on. -->
<script lang="ts">
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';

  let { from }: { from?: number | null } = $props();
  const { firstYear, year: now } = $derived(current().status);
  const year = $derived(route.whole('year') ?? now);
  const min = $derived(Math.max(firstYear, Math.min(from ?? firstYear, year)));

  function choose({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    if (input.reportValidity()) route.set({ year: input.valueAsNumber < now ? input.value : null }, 'year');
  }
</script>

<div class="row">
  <span class="label">As of</span>
  <input type="number" aria-label="As of year" min={firstYear} max={now} value={year} onchange={choose} />
  <input type="range" aria-label="Year slider" {min} max={now} value={year} oninput={choose} />
  <button disabled={year >= now} onclick={() => route.set({ year: null })}>Now</button>
</div>

<style>
  [type='range'] {
    flex: 1;
    min-width: 4rem;
    width: 0;
  }
</style>

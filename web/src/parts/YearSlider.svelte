<!-- Chooses the `year` of the address. Its right end is the present, which follows the world as it runs on. -->
<script lang="ts">
  import { asOf } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';

  let { from }: { from?: number | null } = $props();
  const { firstYear, year: now } = $derived(current().status);
  const year = $derived(asOf() ?? now);
  const min = $derived(Math.max(firstYear, Math.min(from ?? firstYear, year)));

  const go = (year: number) => route.set({ year: year < now ? year : null }, 'year');

  function choose({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    if (input.value && input.checkValidity()) go(input.valueAsNumber);
  }

  /** A year that the world does not have becomes the nearest that it does. */
  function settle({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    if (input.value) go(Math.max(firstYear, Math.round(input.valueAsNumber)));
    input.value = String(year);
  }
</script>

<div class="row">
  <span class="label">As of</span>
  <input
    type="number"
    aria-label="As of year"
    min={firstYear}
    max={now}
    value={year}
    oninput={choose}
    onchange={settle}
  />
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

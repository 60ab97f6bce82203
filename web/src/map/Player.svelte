<!-- Plays the years, through the `year` of the address. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import YearSlider from '../parts/YearSlider.svelte';
  import { asOf } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current } from '../state/session.svelte';

  /** Whether the year of the address is not drawn yet. */
  let { behind }: { behind: boolean } = $props();

  /** In years a second. */
  const PACES = [2, 12, 60, 300];
  /** A browser ignores an address that changes much more often. */
  const MOST_STEPS = 12;
  let [playing, pace] = $state([false, PACES[1]]);
  const { firstYear, year: now } = $derived(current().status);

  function toggle() {
    playing = !playing;
    if (playing && asOf() === undefined) route.set({ year: firstYear }, 'year');
  }

  function step(years: number) {
    if (behind) return;
    const year = (asOf() ?? now) + years;
    playing = year < now;
    route.set({ year: playing ? year : null }, 'year');
  }

  $effect(() => {
    if (!playing) return;
    const steps = Math.min(pace, MOST_STEPS);
    const timer = setInterval(() => untrack(() => step(pace / steps)), 1000 / steps);
    return () => clearInterval(timer);
  });
</script>

<div class="row player">
  <button class="primary" disabled={now === firstYear} onclick={toggle}>
    <svg viewBox="0 0 12 12" width="12" height="12" fill="currentColor" aria-hidden="true">
      <path d={playing ? 'M1.500 1h3v10h-3zM7.500 1h3v10h-3z' : 'M2 .5 11.500 6 2 11.500z'} />
    </svg>
    {playing ? 'Pause' : 'Play'}
  </button>
  <select aria-label="Pace" bind:value={pace}>
    {#each PACES as years (years)}<option value={years}>{years} years a second</option>{/each}
  </select>
  <!-- Whoever takes hold of the year has it. -->
  <div class="years" oninput={() => (playing = false)}><YearSlider /></div>
</div>

<style>
  .primary {
    width: 5.4rem;
  }
  .years {
    flex: 1 1 20rem;
  }
  @media (width < 40rem) {
    .years {
      order: -1;
    }
    select {
      flex: 1;
    }
  }
</style>

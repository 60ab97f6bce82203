<!-- A map's title, year and scale. -->
<script lang="ts">
  import type { TerrainView } from '../api/types';

  let { title, year, terrain, scale }: { title: string; year: number; terrain: TerrainView; scale: number } = $props();

  /** A round length, in the units that `distance` gives. */
  const length = $derived.by(() => {
    const most = 100 / (terrain.unit * scale);
    const power = 10 ** Math.floor(Math.log10(most));
    return Number((([5, 2].find((times) => times * power <= most) ?? 1) * power).toPrecision(1));
  });
</script>

<div class="cartouche">
  <h1>{title}</h1>
  <p>in the year <b>{year}</b></p>
</div>
<p class="scale"><i style:width="{length * terrain.unit * scale}px"></i>{length}{terrain.degrees ? '°' : ''}</p>

<style>
  .cartouche,
  .scale {
    position: absolute;
    left: 0.7rem;
    color: light-dark(#3b3024, #e6dcc3);
    font-family: var(--serif);
    pointer-events: none;
  }
  .cartouche {
    top: 0.7rem;
    max-width: 45%;
    padding: 0.6rem 1.1rem;
    border: 1px solid light-dark(#3b3024, #8d846e);
    outline: 1px solid light-dark(#3b302466, #8d846e66);
    outline-offset: -4px;
    background: light-dark(#f3ead0, #24231f);
    text-align: center;
  }
  h1 {
    overflow: hidden;
    font-size: 1.25rem;
    font-weight: 650;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  h1::first-letter {
    text-transform: uppercase;
  }
  .cartouche p {
    font-size: 0.82rem;
    font-variant-numeric: tabular-nums;
  }
  .scale {
    bottom: 0.7rem;
    display: flex;
    gap: 0.4rem;
    align-items: center;
    padding: 0.1rem 0.45rem;
    border-radius: 3px;
    background: light-dark(#f3ead0b0, #1b1a17a0);
    font-size: 0.72rem;
  }
  i {
    height: 5px;
    border: 1px solid;
    background: linear-gradient(90deg, currentColor 50%, transparent 0) 0 0 / 50%;
  }
  @media (width < 40rem) {
    .cartouche {
      top: 0.5rem;
      left: 0.5rem;
      display: flex;
      gap: 0.5rem;
      align-items: baseline;
      max-width: 90%;
      padding: 0.3rem 0.7rem;
      white-space: nowrap;
    }
    h1 {
      font-size: 1rem;
    }
  }
</style>

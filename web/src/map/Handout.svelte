<!-- Downloads the printed map of the year and colouring in view. -->
<script lang="ts">
  import { download } from '../lib/files';
  import Menu from '../parts/Menu.svelte';
  import Notice from '../parts/Notice.svelte';
  import { Attempts } from '../state/attempts.svelte';
  import { asOf } from '../state/read.svelte';
  import { current, session } from '../state/session.svelte';

  let { colour }: { colour?: string } = $props();

  /** In pixels. Tabletops take this on any graphics card, and phones make no canvas much larger. */
  const LONGER_SIDE = 4096;
  const attempts = new Attempts();
  let [open, secrets] = $state([false, false]);

  async function rasterised(svg: string) {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    await image.decode();
    const scale = LONGER_SIDE / Math.max(image.width, image.height);
    const canvas = new OffscreenCanvas(Math.round(image.width * scale), Math.round(image.height * scale));
    canvas.getContext('2d')!.drawImage(image, 0, 0, canvas.width, canvas.height);
    return canvas.convertToBlob();
  }

  async function save(ending: 'png' | 'svg' | 'geojson') {
    const [world, year] = [current(), asOf()];
    const format = ending === 'geojson' ? ending : 'map';
    const [{ text }] = await world.ask('export', { format, defaultTitle: world.defaultTitle, secrets, year, colour });
    const name = `${world.recipe.title} ${year ?? world.status.year}.${ending}`;
    download(name, ending === 'png' ? await rasterised(text) : text);
    open = false;
  }
</script>

<Menu label="Download" bind:open>
  {#if attempts.failed}<Notice {...attempts.failed} />{/if}
  <fieldset disabled={!!session.progress || attempts.busy}>
    <legend class="label">The whole map, framed, in this year</legend>
    <button onclick={() => attempts.make(() => save('png'))}>PNG, for a virtual tabletop</button>
    <button onclick={() => attempts.make(() => save('svg'))}>SVG, for print</button>
    <button onclick={() => attempts.make(() => save('geojson'))}>GeoJSON, for a GIS</button>
    <label><input type="checkbox" bind:checked={secrets} /> Show what is secret</label>
  </fieldset>
</Menu>

<style>
  fieldset {
    display: grid;
    gap: 0.4rem;
    margin: 0;
    padding: 0;
    border: 0;
  }
  legend {
    margin-bottom: 0.3rem;
    padding: 0;
  }
</style>

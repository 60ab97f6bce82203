<!-- Keeping the past, adding the players' deeds to it, going back, and its file. -->
<script lang="ts">
  import { host } from '$host';
  import { goBack, keep, release } from '../canon/actions';
  import Adjustments from '../canon/Adjustments.svelte';
  import Deed from '../canon/Deed.svelte';
  import SaveButtons from '../canon/SaveButtons.svelte';
  import { counted } from '../lib/format';
  import { baseName } from '../lib/imports';
  import Failed from '../parts/Failed.svelte';
  import Heading from '../parts/Heading.svelte';
  import RecordList from '../parts/RecordList.svelte';
  import { Attempts } from '../state/attempts.svelte';
  import { canon } from '../state/canon.svelte';
  import { read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { session } from '../state/session.svelte';
  import { settings } from '../state/settings';

  const [BEFORE, AFTER] = [8, 12];
  const { world } = $derived(session);
  const { kept } = $derived(canon);
  const file = $derived(host.workspace.saveFile);
  const [keeping, filing] = [new Attempts(), new Attempts()];
  /** What is kept must be what is in view. */
  const unsettled = $derived(!world || !!session.progress || !!session.failure || world.recipe.kept?.id !== kept?.id);

  const first = $derived(kept ? kept.year - kept.years : world?.status.firstYear);
  /** A year that faulted never ended. */
  const last = $derived(world ? world.status.year - Number(!!world.status.fault) : kept?.year);
  let year: number | null | undefined = $derived(last);
  const back = $derived(!!kept && year != null && year < kept.year);

  const seam = $derived(world?.recipe.kept?.records ?? world?.status.records ?? 0);
  const records = read('records', () => ({ offset: Math.max(0, seam - BEFORE), limit: BEFORE + AFTER }));

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const [act, until] = [back ? goBack : keep, year!];
    void keeping.make(() => act(until));
  }
</script>

<div class="page">
  <Heading title="Canon">
    {#if kept}
      Kept up to {kept.year}: {counted(kept.years, 'year')} and {counted(kept.records, 'record')}. Edits, params and the
      dice change only what follows.
    {:else}
      Nothing is kept, so any edit may change all of history. Keep what has been read, and only the rest will change.
    {/if}
  </Heading>
  <div class="columns">
    <div class="stack tools">
      <form class="card stack" aria-label="Keep" onsubmit={submit}>
        <div class="row fields">
          <label class="field">
            <span class="label">Keep up to</span>
            <input
              type="number"
              required
              min={first}
              max={Math.max(last ?? 0, kept?.year ?? -Infinity)}
              bind:value={year}
            />
          </label>
          <button class="primary" disabled={keeping.busy || (unsettled && !back)}>{back ? 'Go back' : 'Keep'}</button>
          {#if file?.served ? canon.amended : kept}
            <button type="button" onclick={() => keeping.make(release)}>
              {file?.served ? 'Revert to the file' : 'Keep nothing'}
            </button>
          {/if}
        </div>
        {#if kept?.years}<p class="soft">Give a year before {kept.year} to go back to it.</p>{/if}
        <Failed attempts={keeping} />
      </form>
      {#if world}<Deed disabled={unsettled} />{/if}
      <Adjustments />
      <section class="card stack" aria-label="The save">
        <h2 class="label">The save</h2>
        <p class="soft">
          {#if !kept}A save holds a kept past, with the stories that made it.
          {:else if file && canon.written}It is written to {baseName(file.name)}.
          {:else if file?.served && !canon.amended}It comes from {baseName(file.name)}.
          {:else if file?.served}It has changes that {baseName(file.name)} lacks.
          {:else if canon.unfiled}This browser has the only copy.
          {:else}You have it as a file too.{/if}
          {#if world?.story.adjustments.length}Your latest edits go into it when you next keep.{/if}
        </p>
        <div class="row"><SaveButtons act={(work) => filing.make(work)} /></div>
        <Failed attempts={filing} />
      </section>
    </div>
    {#if world}
      <section class="stack seam">
        <h2>{kept ? 'Where canon ends' : 'The latest records'}</h2>
        {#if records.value}<RecordList records={records.value.items} />{/if}
        {#if kept?.year === world.status.year}
          <p class="soft">
            No future has run yet. <a href={route.with({ years: settings.years + 10 })}>Run 10 years</a>
          </p>
        {:else if kept}
          <a href={route.to('records', { from: kept.year + 1 })}>Read all that follows</a>
        {/if}
      </section>
    {/if}
  </div>
</div>

<style>
  .columns {
    display: grid;
    grid-template-columns: 24rem minmax(0, 1fr);
    gap: 2rem 2.5rem;
    align-items: start;
  }
  .tools :global(.card.stack),
  .seam {
    gap: 0.6rem;
  }
  @media (width < 56rem) {
    .columns {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>

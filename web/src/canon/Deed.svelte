<!-- Runs any of the story's events, for what the players did. -->
<script lang="ts">
  import { SvelteMap } from 'svelte/reactivity';
  import EntitySearch from '../parts/EntitySearch.svelte';
  import Failed from '../parts/Failed.svelte';
  import { Attempts } from '../state/attempts.svelte';
  import { canon } from '../state/canon.svelte';
  import { current } from '../state/session.svelte';
  import { keep } from './actions';
  import { callOf } from './call';

  let { disabled }: { disabled: boolean } = $props();

  const id = $props.id();
  const { story, status } = $derived(current());
  const attempts = new Attempts();
  let chosen = $state<string>();
  /** One that takes something is the likeliest to be meant for this. */
  const event = $derived(
    story.events.find(({ name }) => name === chosen) ??
      story.events.find((it) => it.parameters.length) ??
      story.events.at(0),
  );
  const present = $derived(canon.kept?.year ?? status.year);
  let year: number | null = $derived(present);
  const asOf = $derived(year !== null && year >= status.firstYear && year < status.year ? year : undefined);
  const given = new SvelteMap<string, { text: string; label?: string }>();
  let done = $state<string>();

  // In another world an id may be someone else's.
  const about = $derived(`${event?.name} ${current().recipe.key}`);
  $effect(() => {
    void about;
    given.clear();
  });

  function submit(submitted: SubmitEvent) {
    submitted.preventDefault();
    const unchosen = event!.parameters.find(({ name, kind }) => kind === 'entity' && !given.has(name));
    if (unchosen && !confirm(`Nothing is chosen for $${unchosen.name}. Run ${event!.name} with null there?`)) return;
    const [call, when] = [callOf(event!, (name) => given.get(name)?.text), year!];
    const shown = event!.parameters.map(({ name }) => given.get(name)?.label ?? given.get(name)?.text ?? '–');
    const told = `Ran ${event!.name}(${shown.join(', ')}) at the end of ${when}.`;
    done = undefined;
    void attempts.make(async () => (await keep(when, call), (done = told)));
  }
</script>

<form class="card stack" aria-labelledby={id} onsubmit={submit}>
  <h2 class="label" {id}>What the players did</h2>
  {#if event}
    <div class="row fields">
      <div class="field">
        <label class="label" for="{id}-event">Event</label>
        <select id="{id}-event" value={event.name} onchange={({ currentTarget }) => (chosen = currentTarget.value)}>
          {#each story.events as { name } (name)}<option>{name}</option>{/each}
        </select>
      </div>
      <label class="field">
        <span class="label">At the end of</span>
        <input type="number" required min={canon.kept?.year ?? status.firstYear} max={status.year} bind:value={year} />
      </label>
    </div>
    {#if event.doc}<p class="soft">{event.doc}</p>{/if}
    <div class="row fields">
      {#each event.parameters as { name, kind, typeName, values } (`${event.name} ${name}`)}
        {const [field, value] = $derived([`${id}-of-${name}`, given.get(name)])}
        {const set = ({ currentTarget }: { currentTarget: { value: string } }) =>
          given.set(name, { text: currentTarget.value })}
        <div class="field">
          <label for={field}><code>${name}</code></label>
          {#if kind === 'entity' && value}
            <button type="button" title="Choose another" onclick={() => given.delete(name)}>{value.label} ×</button>
          {:else if kind === 'entity'}
            <EntitySearch
              label="${name}"
              hint="{typeName}, by name"
              {typeName}
              year={asOf}
              onpick={(text, label) => given.set(name, { text, label })}
            />
          {:else if kind === 'enum' || kind === 'bool'}
            {const options = $derived(kind === 'bool' ? ['false', 'true'] : values)}
            <select id={field} value={value?.text ?? options[0]} onchange={set}>
              {#each options as option (option)}<option>{option}</option>{/each}
            </select>
          {:else}
            <input
              id={field}
              type={kind === 'text' ? 'text' : 'number'}
              step={kind === 'number' ? 1 : 'any'}
              placeholder={kind === 'percentage' ? '%' : undefined}
              required={kind !== 'text'}
              value={value?.text ?? ''}
              oninput={set}
            />
          {/if}
        </div>
      {/each}
      <button disabled={disabled || attempts.busy}>Run it, and keep</button>
    </div>
    <Failed {attempts} />
    {#if done}<p class="soft" role="status">{done}</p>{/if}
  {:else}
    <p class="soft">The story has no event to run.</p>
  {/if}
</form>

<style>
  .field :global(input:not([type='number'])) {
    width: 10rem;
  }
</style>

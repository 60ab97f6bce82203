<!-- Which world: its seed, years and params, with the progress of a run. -->
<script lang="ts">
  import { figure } from '../lib/format';
  import Menu from '../parts/Menu.svelte';
  import { canon } from '../state/canon.svelte';
  import { route } from '../state/route.svelte';
  import { session } from '../state/session.svelte';
  import { MOST_YEARS, settings } from '../state/settings';

  const params = $derived(session.world?.story.params ?? []);

  /** A quick run shows no progress, which would only flicker. */
  const running = $derived(session.progress !== undefined);
  let slow = $state(false);
  $effect(() => {
    slow = false;
    const timer = running ? setTimeout(() => (slow = true), 250) : undefined;
    return () => clearTimeout(timer);
  });

  function change(name: 'seed' | 'years', { currentTarget: input }: { currentTarget: HTMLInputElement }) {
    if (input.reportValidity()) route.set({ [name]: input.value.trim() });
    // What was emptied or refused shows what holds.
    input.value = String(settings[name]);
  }
</script>

<div class="row bar">
  <div class="row group">
    <label>
      <span class="label">Seed</span><input value={settings.seed} onchange={(event) => change('seed', event)} />
    </label>
    <button
      aria-label="Try another seed"
      title="Try another seed"
      onclick={() => route.set({ seed: Math.floor(Math.random() * 1e5) })}
    >
      <svg
        viewBox="0 0 16 16"
        width="16"
        height="16"
        fill="none"
        stroke="currentColor"
        stroke-linecap="round"
        aria-hidden="true"
      >
        <rect x="1.500" y="1.500" width="13" height="13" rx="3" stroke-width="1.400" />
        <path d="M5 5h0M8 8h0M11 11h0M11 5h0M5 11h0" stroke-width="2" />
      </svg>
    </button>
  </div>
  <label>
    <span class="label">Years</span>
    <input
      type="number"
      min={canon.kept?.years ?? 0}
      max={MOST_YEARS}
      value={settings.years}
      onchange={(event) => change('years', event)}
    />
  </label>
  {#if params.length}
    <Menu label="Params" changed={Object.keys(settings.params).length > 0}>
      {#each params as { name, doc, default: usual } (name)}
        <label class="field">
          <code>{name}</code>
          <input
            placeholder={usual}
            value={settings.params[name] ?? ''}
            onchange={(event) => settings.setParam(name, event.currentTarget.value.trim())}
          />
          {#if doc}<small class="soft">{doc}</small>{/if}
        </label>
      {/each}
      <button disabled={!settings.anyParamSet} onclick={settings.resetParams}>Reset</button>
    </Menu>
  {/if}
  <button class="primary" onclick={() => route.set({ years: settings.years + 100 })}>Run 100 more</button>
</div>

{#if slow && session.progress}
  {const { done, total } = $derived(session.progress)}
  <div class="card row running">
    <progress aria-label="Years run" value={done} max={total}></progress>
    <span class="soft">{figure(done)} of {figure(total)} years</span>
    <button onclick={() => session.cancel()}>Cancel</button>
  </div>
{/if}

<style>
  label:not(.field) {
    display: flex;
    gap: 0.4rem;
    align-items: center;
  }
  label:not(.field) input {
    width: 5.2rem;
  }
  .group {
    gap: 0.25rem;
  }
  .running {
    z-index: 10;
    box-shadow: var(--shadow);
    position: fixed;
    bottom: 1.2rem;
    left: 50%;
    justify-content: center;
    width: max-content;
    max-width: 94vw;
    padding: 0.6rem 1rem;
    translate: -50%;
    font-variant-numeric: tabular-nums;
  }
  progress {
    accent-color: var(--thread);
  }
  @media (width < 36rem) {
    .bar,
    .group {
      flex-wrap: nowrap;
      gap: 0.35rem;
      align-items: end;
    }
    .group,
    label:not(.field) {
      flex: 1;
      min-width: 0;
    }
    label:not(.field) {
      display: block;
    }
    label:not(.field) input {
      display: block;
      width: 100%;
      padding-inline: 0.4rem;
    }
    .group button {
      display: none;
    }
  }
</style>

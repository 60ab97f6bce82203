<!-- The heading of a firing: its rule, and what set it off. -->
<script lang="ts">
  import type { FiringView } from '../api/types';
  import { changesetLink } from '../state/links';
  import { current } from '../state/session.svelte';
  import Secret from './Secret.svelte';
  import Source from './Source.svelte';

  let { firing }: { firing: FiringView } = $props();

  const CAUSES = {
    calendar: 'by the calendar',
    call: 'called by a rule',
    schedule: 'scheduled earlier',
    change: 'set off by a change',
    host: 'called from outside',
  };
</script>

<p class="row">
  <a class="rule" href={changesetLink(firing.id)} title={firing.doc}>{firing.rule}</a>
  <span class="chip">{firing.kind === 'block' ? 'schedule' : firing.kind}</span>
  <Secret is={firing.secret} />
  {#if firing.parent === null}
    <span class="why">
      {firing.cause === 'calendar' && current().when(firing) === 'start' ? 'at the start' : CAUSES[firing.cause]}
    </span>
  {:else}
    <a class="why cause" href={changesetLink(firing.parent)}>{CAUSES[firing.cause]}</a>
  {/if}
  <span class="source"><Source place={firing.place} /></span>
</p>

<style>
  p {
    gap: 0 0.5rem;
  }
  .rule {
    color: inherit;
    font: 600 0.88rem var(--mono);
  }
  .cause {
    text-decoration: underline dotted;
  }
  .source {
    margin-left: auto;
  }
</style>

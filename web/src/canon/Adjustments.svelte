<!-- How the story differs from the one that the past was kept under. -->
<script lang="ts">
  import Message from '../parts/Message.svelte';
  import { session } from '../state/session.svelte';

  const adjustments = $derived(session.world?.story.adjustments ?? []);
</script>

{#if adjustments.length}
  <section class="card" aria-label="Adjustments">
    <h2 class="label">Changed since {session.world?.recipe.kept?.year}</h2>
    <ul>
      {#each adjustments as { change, message }, at (at)}
        <li><span class={['chip', { bad: change === 'dropped' }]}>{change}</span> <Message text={message} /></li>
      {/each}
    </ul>
  </section>
{/if}

<style>
  li {
    padding-top: 0.25rem;
  }
</style>

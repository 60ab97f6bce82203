<!-- An entity's name, as a link to it. -->
<script lang="ts">
  import { entityLink } from '../state/links';
  import { current } from '../state/session.svelte';

  let { id, name }: { id: string; name: string } = $props();
  const secret = $derived(current().type(id)?.secret);
</script>

<a href={entityLink(id)} title={secret ? `${id}, secret` : id} class={['name', { secret }]}>{name || id}</a>

<style>
  .secret {
    color: var(--secret);
  }
</style>

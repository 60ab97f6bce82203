<!-- Why the last attempt failed, with what the engine said of it. -->
<script lang="ts">
  import type { Attempts } from '../state/attempts.svelte';
  import Notice from './Notice.svelte';
  import Problems from './Problems.svelte';

  let { attempts }: { attempts: Attempts } = $props();
</script>

{#if attempts.failed}
  {const { title, retry, problems } = $derived(attempts.failed)}
  <Notice title={problems.length ? 'Nothing was changed' : title} retry={problems.length ? undefined : retry}>
    <Problems {problems} most={3} />
  </Notice>
{/if}

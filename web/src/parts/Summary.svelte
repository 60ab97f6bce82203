<!-- What a `@summary` says of an entity, whose own name is no link in it. -->
<script lang="ts">
  import type { Summary } from '../api/types';
  import { plain } from '../lib/format';
  import Prose from './Prose.svelte';
  import Secret from './Secret.svelte';

  let { summary, entity, small = false }: { summary: Summary; entity: string; small?: boolean } = $props();
  const text = $derived(summary.text.map((part) => (part.entity === entity ? { ...part, entity: null } : part)));
  const stop = $derived(/[.!?…:;,。！？؟।]["'”’»)]*\s*$/u.test(plain(text)) ? '' : '.');
</script>

<p class={['summary', { small }]}>
  <Prose text={[...text, { text: stop, entity: null }]} />
  <Secret is={summary.secret} />
</p>

<style>
  p {
    max-width: 46rem;
    margin-block: 0.4rem;
  }
  p::first-letter {
    text-transform: uppercase;
  }
  p :global(.prose) {
    font-size: 1.2rem;
  }
  .small {
    margin-block: 0.1rem 0;
  }
  .small :global(.prose) {
    font-size: 0.92rem;
  }
</style>

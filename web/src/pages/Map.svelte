<script lang="ts">
  import Atlas from '../map/Atlas.svelte';
  import Empty from '../parts/Empty.svelte';
  import { current } from '../state/session.svelte';
</script>

{#if current().story.types.some(({ onMap }) => onMap)}
  <Atlas />
{:else}
  <div class="page">
    <Empty title="This world has no map">
      Put <code>@map(4000)</code> before a type to give it land, or give a type the numbers <code>x</code> and
      <code>y</code>.
    </Empty>
  </div>
{/if}

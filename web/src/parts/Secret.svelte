<script lang="ts">
  let { is }: { is: boolean | undefined } = $props();
</script>

{#if is}<span class="chip secret" title="Kept from players: exports leave it out">secret</span>{/if}

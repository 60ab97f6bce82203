<!-- Whose child, partner and parent someone was by the year in view, in a line. -->
<script lang="ts">
  import { figure } from '../lib/format';
  import { asOf, read } from '../state/read.svelte';
  import Name from './Name.svelte';

  let { entity }: { entity: string } = $props();

  const MOST = 6;
  const family = read('family', () => ({ entity, up: 1, down: 1 }));
  const ties = $derived.by(() => {
    const [{ people = [], couples = [] } = {}, year] = [family.value, asOf() ?? Infinity];
    const wed = couples.filter(({ partners, unions }) => partners.includes(entity) && unions[0]?.from <= year);
    const others = people.slice(1).filter(({ life }) => (life.created ?? year) <= year);
    return Object.entries({
      'Child of': others.filter((kin) => people[0].parents.includes(kin.entity.id)),
      'Partner of': others.filter((kin) => wed.some(({ partners }) => partners.includes(kin.entity.id))),
      'Parent of': others.filter((kin) => kin.parents.includes(entity)),
    }).filter(([, kin]) => kin.length);
  });
  const before = (at: number, count: number) => (!at ? ' ' : at === count - 1 ? ' and ' : ', ');
</script>

<p class="prose">
  {#each ties as [tie, kin] (tie)}
    <!-- prettier-ignore -->
    <span>{tie}{#each kin.slice(0, MOST) as each, at (at)}{before(at, kin.length)}<Name {...each.entity} />{/each}{kin.length > MOST ? ` and ${figure(kin.length - MOST)} more. ` : '. '}</span>
  {/each}
</p>

<style>
  p {
    max-width: 46rem;
    white-space: normal;
  }
</style>

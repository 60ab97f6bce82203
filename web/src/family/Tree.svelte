<script lang="ts">
  import type { Family } from '../api/types';
  import { span } from '../lib/format';
  import { entityLink } from '../state/links';
  import * as kin from './kin';
  import { type Card, CARD, layout } from './layout';
  import Viewport from './Viewport.svelte';

  let { family, up, down, link }: { family: Family; up: number; down: number; link: (id: string) => string } = $props();

  const focus = $derived(family.people[0].entity.id);
  const byId = $derived(Object.fromEntries(family.people.map((person) => [person.entity.id, person])));
  const { cards, lines, knots } = $derived(layout(kin.family(kin.people(family), focus, up, down)));
  const around = (cards: Card[]) => ({
    left: Math.min(...cards.map(({ x }) => x)) - CARD.width / 2,
    right: Math.max(...cards.map(({ x }) => x)) + CARD.width / 2,
    top: Math.min(...cards.map(({ y }) => y)) - CARD.height / 2,
    bottom: Math.max(...cards.map(({ y }) => y)) + CARD.height / 2,
  });
  const centre = $derived(cards.find(({ id, echo }) => id === focus && !echo) ?? cards[0]);
  const nearestChild = $derived(
    cards
      .filter(({ id, y }) => y > centre.y && byId[id].parents.includes(focus))
      .sort((a, b) => a.y - b.y || Math.abs(a.x - centre.x) - Math.abs(b.x - centre.x))
      .slice(0, 1),
  );
  let pointed = $state<string>();
</script>

<Viewport
  label="Family tree"
  bounds={around(cards)}
  focus={around([centre, ...nearestChild])}
  key="{focus} {cards.length}"
>
  <svg aria-hidden="true">
    {#each lines as { kind, points }, at (at)}<polyline class={kind} points={points.join(' ')} />{/each}
    {#each knots as [cx, cy], at (at)}<circle {cx} {cy} r="3.500" />{/each}
  </svg>
  {#each cards as card, at (at)}
    {const { entity, life, moreParents, moreChildren } = $derived(byId[card.id])}
    <a
      href={card.id === focus ? entityLink(focus) : link(card.id)}
      title={entity.name}
      class={{ focus: card === centre, echo: card.echo, living: life.alive, pointed: pointed === card.id }}
      style:translate="{card.x - CARD.width / 2}px {card.y - CARD.height / 2}px"
      style:width="{CARD.width}px"
      style:height="{CARD.height}px"
      onpointerenter={() => (pointed = card.id)}
      onpointerleave={() => (pointed = undefined)}
    >
      <b class={{ long: entity.name.length > 32 }}>{entity.name}</b>
      <small>
        {life.born === null ? '' : life.died === null ? `born ${life.born}` : span(life.born, life.died)}
        {#if card.echo}· again{:else}
          {#if moreParents}<span title="Has parents who are not shown">↑</span>{/if}
          {#if moreChildren}<span title="Has children who are not shown">↓</span>{/if}
        {/if}
      </small>
    </a>
  {/each}
</Viewport>

<p class="row soft legend">
  {#each Object.entries( { current: 'partners', former: 'former partners', parents: 'parents only' } ) as [kind, text] (kind)}
    <span><svg aria-hidden="true"><polyline class={kind} points="0,4 24,4" /></svg> {text}</span>
  {/each}
  <span>↑↓ more kin: click to go there</span>
  {#if cards.length === 1}<b>No kin are known.</b>{/if}
  {#if family.truncated}<b>Only the nearest {family.people.length} are shown.</b>{/if}
</p>

<style>
  svg {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: visible;
  }
  polyline {
    fill: none;
    stroke: var(--edge);
    stroke-width: 1.5;
    stroke-linejoin: round;
  }
  .current,
  .former {
    stroke: var(--thread);
    stroke-width: 2;
  }
  .former {
    stroke-dasharray: 3 3;
  }
  .parents {
    stroke-dasharray: 2 3;
  }
  circle {
    fill: var(--card);
    stroke: var(--thread);
    stroke-width: 1.5;
  }
  a {
    position: absolute;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: center;
    padding: 0 0.4rem;
    border: 1px solid var(--edge);
    border-radius: 9px;
    background: var(--paper);
    color: var(--ink);
    text-align: center;
    text-decoration: none;
  }
  a b {
    overflow: hidden;
    max-height: 2.9rem;
    font: 550 0.9rem/1.2 var(--serif);
    overflow-wrap: anywhere;
  }
  a b.long {
    font-size: 0.72rem;
  }
  small {
    color: var(--soft);
  }
  .living small {
    color: var(--good);
  }
  .echo {
    border-style: dashed;
    background: var(--card);
    color: var(--soft);
  }
  .pointed {
    border-color: var(--link);
    box-shadow: 0 0 0 1px var(--link);
  }
  .focus {
    border-color: var(--thread);
    background: var(--tint);
    box-shadow: 0 0 0 1px var(--thread);
  }
  .legend {
    gap: 0 1.2rem;
    font-size: 0.8rem;
  }
  .legend svg {
    position: static;
    width: 24px;
    height: 8px;
  }
</style>

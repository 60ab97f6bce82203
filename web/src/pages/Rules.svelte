<script lang="ts">
  import { host } from '$host';
  import { onMount } from 'svelte';
  import type { Place, Rule } from '../api/types';
  import { counted, figure } from '../lib/format';
  import Answered from '../parts/Answered.svelte';
  import Empty from '../parts/Empty.svelte';
  import Heading from '../parts/Heading.svelte';
  import Pager from '../parts/Pager.svelte';
  import Source from '../parts/Source.svelte';
  import { paging, read } from '../state/read.svelte';
  import { route } from '../state/route.svelte';
  import { current, session } from '../state/session.svelte';

  const SIZE = 100;
  /** A profile takes a second run, which is made unasked only if the first took less than this. */
  const QUICK_MILLIS = 300;
  const ORDERS: Record<string, (rule: Rule) => number> = {
    Runs: (rule) => rule.firings,
    Completed: (rule) => rule.completed / (rule.firings || 1),
    'Own time': (rule) => rule.cost?.ownMillis ?? 0,
    'With calls': (rule) => rule.cost?.inclusiveMillis ?? 0,
  };

  onMount(() => {
    session.profile = current().status.millis < QUICK_MILLIS;
    return () => (session.profile = false);
  });

  const report = read('rules', () => ({}));
  const profiled = $derived(report.value?.rules.some(({ cost }) => cost));
  const sort = $derived(Object.keys(ORDERS).find((name) => name === route.get('sort')));
  const flag = (rule: Rule) => (!rule.firings ? 'never ran' : !rule.completed ? 'never completed' : undefined);
  /** The words at a place, or its line if the story has been edited since it ran. */
  function quote({ file, line, column, endLine, endColumn, code }: Place) {
    const text = host.workspace.files.find(({ name }) => name === file)?.text.split('\n')[line - 1];
    return text?.trim() === code && line === endLine ? text.slice(column - 1, endColumn - 1) : code;
  }
  const millis = (value = 0) => `${value.toFixed(value < 100 ? 2 : 0)} ms`;
</script>

<div class="page">
  <Answered answer={report}>
    {#snippet children({ rules, picks, unknowns })}
      {const flagged = $derived(rules.filter(flag))}
      {const { offset } = $derived(paging(SIZE))}
      {const sorted = $derived(
        sort
          ? rules.toSorted((a, b) => ORDERS[sort](b) - ORDERS[sort](a))
          : [...flagged, ...rules.filter((rule) => !flag(rule))],
      )}
      <div class="row apart">
        <Heading title="Rules">
          {rules.length - flagged.length} of {counted(rules.length, 'rule')} ran to the end at least once in {counted(
            current().status.years,
            'year',
          )}
        </Heading>
        {#if !profiled && !session.profile}<button onclick={() => (session.profile = true)}>
            Run again with a profile
          </button>{/if}
      </div>

      {#if picks.length || unknowns.length}
        <section class="card stack" aria-label="Findings">
          {#each picks as { place, tries, clause }, at (at)}
            <div>
              <span class="chip warn">never matched</span> This pick found nothing in {counted(tries, 'try', 'tries')}.
              {#if clause}No candidate passed <code>{quote(clause)}</code>.{/if}
              <Source place={clause ?? place} quoted />
            </div>
          {/each}
          {#each unknowns as { place, count }, at (at)}
            <div>
              <span class="chip warn">printed “unknown”</span> This hole was null {counted(count, 'time')}.
              <Source {place} quoted />
            </div>
          {/each}
        </section>
      {/if}

      {#if rules.length}
        <div class="card table">
          <table>
            <thead>
              <tr>
                <th><a href={route.with({ sort: null })}>Rule</a></th>
                <th>Kind</th>
                {#each Object.keys(ORDERS).slice(0, profiled ? 4 : 2) as name (name)}
                  <th class="number" aria-sort={sort === name ? 'descending' : undefined}>
                    <a href={route.with({ sort: name })}>{name}</a>
                  </th>
                {/each}
                <th>Source</th>
              </tr>
            </thead>
            <tbody>
              {#each sorted.slice(offset, offset + SIZE) as rule, at (at)}
                {const share = $derived(ORDERS.Completed(rule))}
                <tr>
                  <td>
                    <a href={route.to('changesets', { rule: rule.name })}><code>{rule.name}</code></a>
                    {#if flag(rule)}<span class="chip {rule.firings ? 'warn' : 'bad'}">{flag(rule)}</span>{/if}
                  </td>
                  <td class="soft">{rule.kind === 'block' ? 'schedule' : rule.kind}</td>
                  <td class="number">{figure(rule.firings)}</td>
                  <td class="number" title="{figure(rule.completed)} of {figure(rule.firings)}">
                    {#if rule.firings}{Math.floor(100 * share)}%
                      <span class="bar"><i style:width="{100 * share}%"></i></span>{/if}
                  </td>
                  {#if profiled}
                    <td class="number">{millis(rule.cost?.ownMillis)}</td>
                    <td class="number soft">{millis(rule.cost?.inclusiveMillis)}</td>
                  {/if}
                  <td>
                    <Source place={rule.place} />
                    {#if rule.stoppedAt && flag(rule)}<small class="soft">stops at</small>
                      <Source place={rule.stoppedAt} />{/if}
                  </td>
                </tr>
              {/each}
            </tbody>
          </table>
        </div>
        <Pager list={{ total: rules.length, offset }} size={SIZE} />
      {:else}
        <Empty title="This story has no rules">
          <a href={route.to('story')}>Write an event</a>, and it will be listed here.
        </Empty>
      {/if}
    {/snippet}
  </Answered>
</div>

<style>
  th a {
    color: inherit;
  }
  [aria-sort] {
    color: var(--thread);
  }
  .bar {
    display: inline-flex;
    width: 5rem;
    height: 6px;
    margin-left: 0.4rem;
    overflow: hidden;
    border-radius: 3px;
    background: var(--line);
    vertical-align: middle;
  }
  i {
    background: var(--good);
  }
</style>

// What the reader does to the kept past. Whatever would lose some of it asks first.
import { host } from '$host';
import type { Amendment } from '../api/types';
import { ask, failureOf } from '../backend/host';
import { withSave } from '../backend/saves';
import { counted } from '../lib/format';
import { baseName } from '../lib/imports';
import { canon, keptOf, withEngine } from '../state/canon.svelte';
import { isParam, route } from '../state/route.svelte';
import { session } from '../state/session.svelte';
import { settings } from '../state/settings';

const { workspace } = host;

/** What the reader chose from, which must be of the past that is kept now. */
function inView() {
  const { world } = session;
  if (world && world.recipe.kept?.id === canon.kept?.id) return world;
  throw new Error(
    session.failure ? 'The world in view is out of date. Mend the story first.' : 'The world is still running.',
  );
}

/** Makes the world in view canon up to the end of a year, after running any event then. */
export async function keep(year: number, call?: string) {
  const world = inView();
  const saved = await world.ask('keep', { year, call }).catch((error) => {
    if (failureOf(error).code !== 'noWorld') throw error;
    world.spent = true;
    session.retry();
    throw new Error('The engine had let go of this world, and has made it again. Nothing new is kept yet.');
  });
  await canon.replace(world.recipe.kept, keptOf(saved, { seed: world.recipe.request.seed, years: settings.years }));
  route.correct({ drop: null });
}

export async function amend(amendment: Amendment) {
  const kept = inView().recipe.kept!;
  const saved = await withEngine((channel) =>
    withSave(channel, kept, () => ask(channel, 'amend', { save: kept.id, amendments: [amendment] })),
  );
  await canon.replace(kept, keptOf(saved, kept.settings));
}

/** Leaves the future to the seed and the params that came with a past. */
export function forgetChoices() {
  const chosen = route.entries.filter(([name]) => isParam(name)).map(([name]) => [name, null]);
  route.correct({ ...Object.fromEntries(chosen), seed: null, drop: null });
}

export async function goBack(year: number) {
  const kept = canon.kept!;
  const lost = counted(kept.year - year, 'kept year');
  if (!confirm(`Go back to the end of ${year}? That gives up ${lost}, with any events that you ran in them.`)) return;
  const saved = await withEngine((channel) =>
    withSave(channel, kept, () => ask(channel, 'rewind', { save: kept.id, year })),
  );
  const seed = saved.seed === kept.seed ? kept.settings.seed : saved.seed;
  await canon.replace(kept, keptOf(saved, { seed, years: settings.years }));
  forgetChoices();
}

/** Gives up what the browser holds, which leaves the served save or else no past at all. */
export async function release() {
  const [kept, file] = [canon.kept, workspace.saveFile];
  const question = file?.served
    ? `Give up all that you have kept or amended here, and go back to ${baseName(file.name)}?`
    : `Stop keeping the history up to ${kept?.year}?${canon.unfiled ? ' This browser has the only copy.' : ''}`;
  if (confirm(question)) await canon.replace(kept, undefined);
}

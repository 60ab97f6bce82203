// What a browser does by itself between real pages: a new one starts at the top, and Back returns to the same place.
import { tick } from 'svelte';
import { on } from 'svelte/events';
import { reads } from '../state/read.svelte';
import { route } from '../state/route.svelte';

export function followAddress(main: () => HTMLElement) {
  const places: Record<string, number> = {};
  let returning = $state<number>();
  history.scrollRestoration = 'manual';

  /** Names this entry of the history. */
  function entry(): string {
    if (!history.state) history.replaceState(String(Math.random()), '');
    return history.state;
  }

  async function arrive() {
    const view = () => [route.page, route.subject, route.get('page')].join('/');
    const [before, place] = [view(), places[entry()]];
    route.read();
    await tick();
    returning = place;
    if (view() === before || place !== undefined) return;
    scrollTo(0, 0);
    if (!main().contains(document.activeElement)) main().focus({ preventScroll: true });
  }

  $effect(() => on(window, 'popstate', arrive));
  $effect(() => on(window, 'scroll', () => returning === undefined && (places[entry()] = scrollY)));
  $effect(() => {
    // The page is only long enough once its answers are in.
    if (returning === undefined || reads.pending) return;
    scrollTo(0, returning);
    returning = undefined;
  });
}

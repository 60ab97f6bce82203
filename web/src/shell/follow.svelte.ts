// Reruns the world when the story or the address asks for another.
import { host } from '$host';
import { untrack } from 'svelte';
import { canon } from '../state/canon.svelte';
import { tryAgain } from '../state/read.svelte';
import { session } from '../state/session.svelte';
import { settings } from '../state/settings';

/** How long typing must pause before the world runs again. */
const PAUSE_MILLIS = 300;

export function followStory() {
  const { workspace } = host;
  $effect(() => untrack(() => workspace.follow()));
  canon.follow();

  const text = $derived(JSON.stringify(workspace.files));
  const options = $derived(
    JSON.stringify({
      seed: settings.seed,
      params: settings.params,
      calls: settings.calls,
      save: canon.kept?.id,
      dropPending: settings.dropPending,
    }),
  );
  const years = $derived(settings.years);
  let shownText: string | undefined;

  // The last good world stands in only for its own story.
  const story = $derived(workspace.files.length > 0 && `${workspace.story} ${workspace.files[0].name}`);
  $effect.pre(() => {
    void story;
    shownText = undefined;
    untrack(() => session.clear());
  });

  const troubled = $derived(workspace.trouble !== undefined);
  $effect(() => {
    if (!troubled) untrack(tryAgain);
  });

  $effect(() => {
    if (!story || !canon.ready) return;
    const [key, profile, length] = [text + options, session.profile, years];
    const show = () => {
      shownText = text;
      session.show(
        {
          key,
          kept: canon.kept,
          title: workspace.title,
          request: { ...JSON.parse(options), files: workspace.request(workspace.files), profile },
        },
        length,
      );
    };
    const timer = setTimeout(show, shownText && shownText !== text ? PAUSE_MILLIS : 0);
    return () => clearTimeout(timer);
  });
}

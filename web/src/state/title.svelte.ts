// What the open page is about, for the browser's tab and history.

export const title = $state<{ subject?: string }>({});

/** Names the page for as long as the calling component is drawn. */
export function entitle(subject: () => string | undefined) {
  $effect(() => {
    title.subject = subject();
    return () => (title.subject = undefined);
  });
}

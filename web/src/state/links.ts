// Where things are shown.
import type { Place } from '../api/types';
import { asOf } from './read.svelte';
import { route } from './route.svelte';

/** From a page that shows a past year, it leads to that year. */
export const entityLink = (id: string) => route.to(`entity/${id}`, { year: asOf() });

export const familyLink = (id: string) => route.to(`family/${id}`);

export const changesetLink = (id: number) => route.to(`changesets/${id}`);

/** Another story, with the host's own seed, years and params. */
export const storyLink = (id: string, page = '') => `#/${page}?story=${encodeURIComponent(id)}`;

export const sourceLink = ({ file, line, column }: Place) => route.to('story', { file, line, column });

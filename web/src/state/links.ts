// Where things are shown.
import type { Place } from '../api/types';
import { route } from './route.svelte';

export const entityLink = (id: string) => route.to(`entity/${id}`);

export const familyLink = (id: string) => route.to(`family/${id}`);

export const changesetLink = (id: number) => route.to(`changesets/${id}`);

export const sourceLink = ({ file, line, column }: Place) => route.to('story', { file, line, column });

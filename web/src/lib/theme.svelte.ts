// Light or dark: the system's choice, until the reader makes one.
import { MediaQuery } from 'svelte/reactivity';
import { recall, remember } from './storage';

const system = new MediaQuery('prefers-color-scheme: dark');
let chosen = $state(recall<'light' | 'dark'>('theme'));
const stored = recall<string>('theme');
if (stored) document.documentElement.dataset.theme = stored;

export const theme = {
  get dark() {
    return chosen ? chosen === 'dark' : system.current;
  },
  toggle() {
    chosen = document.documentElement.dataset.theme = this.dark ? 'light' : 'dark';
    remember('theme', chosen);
  },
};

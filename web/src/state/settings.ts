// The seed, years and params that are asked for: those of the address, or else the host's.
import { host } from '$host';
import { isParam, route } from './route.svelte';

export const MOST_YEARS = 1_000_000;

const given = () => route.entries.filter(([name]) => isParam(name));

export const settings = {
  get seed() {
    return route.get('seed') ?? host.workspace.settings.seed;
  },
  get years() {
    return Math.max(0, Math.min(route.whole('years') ?? host.workspace.settings.years, 2 ** 32 - 1));
  },
  get params(): Record<string, string> {
    const own = given().map(([name, value]) => [name.slice('set.'.length), value]);
    const all: Record<string, string> = { ...host.workspace.settings.params, ...Object.fromEntries(own) };
    return Object.fromEntries(Object.entries(all).filter(([name, value]) => value || route.get(`set.${name}`) !== ''));
  },
  /** No text means the story's default, even if the host was started with another value. */
  setParam(name: string, text: string) {
    route.set({ [`set.${name}`]: text || (name in host.workspace.settings.params ? '' : null) });
  },
  get anyParamSet() {
    return given().length > 0;
  },
  resetParams() {
    route.set(Object.fromEntries(given().map(([name]) => [name, null])));
  },
};

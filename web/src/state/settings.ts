// The seed, years and params that are asked for: those of the address, or else the kept past's or the host's.
import { host } from '$host';
import { canon } from './canon.svelte';
import { isParam, route } from './route.svelte';

export const MOST_YEARS = 1_000_000;

const usual = () => canon.kept?.settings ?? host.workspace.settings;
const given = () => route.entries.filter(([name]) => isParam(name));

export const settings = {
  get seed() {
    return route.get('seed') ?? usual().seed;
  },
  get years() {
    return Math.max(canon.kept?.years ?? 0, Math.min(route.whole('years') ?? usual().years, 2 ** 32 - 1));
  },
  get params(): Record<string, string> {
    const own = given().map(([name, value]) => [name.slice('set.'.length), value]);
    const all: Record<string, string> = { ...usual().params, ...Object.fromEntries(own) };
    return Object.fromEntries(Object.entries(all).filter(([name, value]) => value || route.get(`set.${name}`) !== ''));
  },
  get calls() {
    return usual().calls;
  },
  /** The rules whose pending blocks may be let go. */
  get dropPending() {
    return route.get('drop')?.split(',') ?? [];
  },
  /** No text means the story's default, even if the host was started with another value. */
  setParam(name: string, text: string) {
    route.set({ [`set.${name}`]: text || (name in usual().params ? '' : null) });
  },
  get anyParamSet() {
    return given().length > 0;
  },
  resetParams() {
    route.set(Object.fromEntries(given().map(([name]) => [name, null])));
  },
};

// A world in an engine, as it stood when a run ended.
import type { Api, FiringView, Life, Method, Opened, OpenRequest, Status } from '../api/types';
import { ask, type Channel } from '../backend/host';
import type { Kept } from '../backend/saves';
import { span } from '../lib/format';

export type Reading = { [M in Method]: Api[M]['params'] extends { world: number } ? M : never }[Method];
export type Question<M extends Reading> = Omit<Api[M]['params'], 'world'>;

/** All that decides a history, but for its length. Equal keys give equal histories. */
export interface Recipe {
  key: string;
  title: string;
  request: OpenRequest;
  /** The past that it goes on from. */
  kept?: Kept;
}

export class World {
  /** Whether its engine has run it on or let it go, so that no answer would be about this moment. */
  spent = false;

  constructor(
    readonly channel: Channel,
    readonly recipe: Recipe,
    readonly story: Opened,
    readonly status: Status,
  ) {}

  ask<M extends Reading>(method: M, question: Question<M>) {
    return ask(this.channel, method, { ...question, world: this.status.world } as Api[M]['params']);
  }

  /** The same world, a slice of time nearer to having run `years`. */
  async advance(years: number) {
    this.spent = true;
    return new World(this.channel, this.recipe, this.story, await this.ask('run', { years }));
  }

  close() {
    this.ask('close', {}).catch(() => {});
    this.channel.close();
  }

  is(other?: World) {
    return this.story === other?.story;
  }

  /** What it is called if the story has no `@title`. */
  get defaultTitle() {
    return this.recipe.title.replace(/^./u, (it) => it.toUpperCase());
  }

  get title() {
    return this.status.title ?? this.defaultTitle;
  }

  /** Whether those of a type are born and live, where a town is founded and stands. */
  isBorn(id: string) {
    const type = this.type(id);
    return !!type && (type.hasFamily || (type.name === this.story.population && !type.onMap));
  }

  /** The years of a period, or of a life. What was made before the start had set the clock has no first year. */
  dates(id: string, { period, born, died, created }: Life) {
    if (period) return period.to === null ? `since ${period.from}` : span(period.from, period.to);
    const isAgeless = born === 0 && created === 0 && this.status.firstYear !== 0 && !this.isBorn(id);
    if (born === null || isAgeless) return died === null ? '' : `until ${died}`;
    return died !== null ? span(born, died) : `${this.isBorn(id) ? 'born' : 'since'} ${born}`;
  }

  /** The type of that name, or of an entity such as `Person:12`. */
  type(id?: string | null) {
    return this.story.types.find(({ name }) => name === id?.split(':')[0]);
  }

  property(id: string | null, name: string) {
    return this.type(id)?.properties.find((property) => property.name === name);
  }

  /** A firing that began before the start had set the clock has no year of the story's. */
  when({ year }: FiringView) {
    return year < this.status.firstYear ? 'start' : year;
  }

  /** The type to show when none is asked for. */
  get mainType() {
    const types = this.story.types.filter(({ singleton }) => !singleton);
    const all = [this.type(this.story.population), ...types].filter((type) => !!type);
    return all.find(({ internal }) => !internal) ?? all.at(0);
  }
}

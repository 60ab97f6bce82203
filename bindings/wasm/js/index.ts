import { Binary, type Callbacks, type Engine, Owned, content } from './engine.js';
import type { Wasm } from './loading.js';
import type { Adjustment, Amendment, Diagnostic, Entity, EntityType, HistoryRecord, LoadOptions } from './types.js';
import type { Argument, Called, News, ResumeOptions, RunOptions, SaveOptions } from './types.js';
import type { Cell, Edited, Explanation, Tale, Today, Value, WorldOptions } from './types.js';
import { MoiraiError } from './types.js';
import { pack } from './wire.js';

export * from './types.js';

const binary = new Binary();

/** Loads the engine, by default from `moirai.wasm` beside this file. A second call does nothing. */
export const init = (wasm?: Wasm) => binary.load(wasm ?? new URL('moirai.wasm', import.meta.url));

interface Loaded {
  handle: number;
  warnings: Diagnostic[];
  types: EntityType[];
  adjustments: Adjustment[];
}

function whole(units: string, count: number) {
  if (Number.isSafeInteger(count) && count >= 0) return count;
  throw new MoiraiError('bad-argument', `${units} are a whole number, 0 or more, and not ${count}`);
}

function loadOptions({ params = {}, queries = {}, limits = {}, imports, dropPending = [] }: ResumeOptions) {
  const texts = Object.entries(params).map(([name, value]) => [name, String(value)] as const);
  return { params: Object.fromEntries(texts), queries, limits, imports: !!imports, drop_pending: dropPending };
}

const idOf = (entity: Pick<Entity, 'id'> | string) => (typeof entity === 'string' ? entity : entity.id);

function rewrite(save: Uint8Array, request: unknown, { cancel }: RunOptions): Uint8Array {
  const own = binary.engine();
  own.attach(save);
  return own.detach(own.ask(request, { cancel }));
}

/** The save as it would have been at the end of a year. It may run the years since the last edit before then. */
export function rewind(save: Uint8Array, year: number, options: SaveOptions = {}): Uint8Array {
  if (!Number.isSafeInteger(year)) throw new MoiraiError('bad-argument', `a year is a whole number, and not ${year}`);
  return rewrite(save, { rewind: [year, options.limits ?? {}] }, options);
}

/** The save with changes to how its past reads. Each is to the past as those before it have left it. */
export function amend(save: Uint8Array, amendments: Amendment[], options: SaveOptions = {}): Uint8Array {
  const all = amendments.map((it) => (it.kind === 'rename' ? { ...it, entity: idOf(it.entity) } : it));
  return rewrite(save, { amend: [all, options.limits ?? {}] }, options);
}

/** A story that is ready to run. */
export class Story extends Owned {
  readonly #handle: number;
  /** What is legal, and probably a slip. */
  readonly warnings: Diagnostic[];
  readonly types: EntityType[];
  /** How it differs from the story that its save was made under, and what follows for that world. */
  readonly adjustments: Adjustment[];

  private constructor(request: unknown, callbacks?: Callbacks) {
    const own = binary.engine();
    const { handle, warnings, types, adjustments } = own.ask<Loaded>(request, callbacks);
    super(own, releaser(own, { freeStory: handle }));
    this.#handle = handle;
    this.warnings = warnings;
    this.types = types;
    this.adjustments = adjustments;
  }

  /** Checks and compiles a story. A `MoiraiError` holds all that is wrong with it. */
  static load(text: string | Uint8Array, options: LoadOptions = {}): Story {
    return new Story({ load: [options.name ?? 'story.moi', content(text), loadOptions(options)] }, options);
  }

  /** Loads a story for a saved world to go on under: `options.story`, or else its own. `world` then gives that world. */
  static fromSave(save: Uint8Array, options: ResumeOptions = {}): Story {
    const story = options.story === undefined ? null : [options.name ?? 'story.moi', content(options.story)];
    binary.engine().attach(save);
    return new Story({ loadSave: [story, loadOptions(options)] }, options);
  }

  /** `fromSave` and `world` in one. The old records are not gathered, unless `retell` is set. */
  static restore(save: Uint8Array, options: ResumeOptions & WorldOptions = {}): World {
    const story = Story.fromSave(save, options);
    try {
      return story.world(undefined, options);
    } finally {
      story.free();
    }
  }

  /** Prepares calls of an event, for `World.callWith`. */
  prepareCall(event: string): Prepared<'call'> {
    return new Prepared(this.engine, this.#handle, 'call', event, {});
  }

  /** Prepares a query, for `World.askWith`. Its values come in the order of the variables, such as `{ home: 'Town' }`. */
  prepareQuery(query: string, variables: Record<string, string> = {}): Prepared<'query'> {
    return new Prepared(this.engine, this.#handle, 'query', query, variables);
  }

  /** Prepares draws from a table, for `World.drawWith`. The variables are as for a query. */
  prepareDraw(table: string, variables: Record<string, string> = {}): Prepared<'draw'> {
    return new Prepared(this.engine, this.#handle, 'draw', table, variables);
  }

  /**
   * A world in which nothing has run yet or, for a story from a save, the saved one. The seed is a 64-bit number or any
   * word, and by default 42 or the save's.
   */
  world(seed?: number | bigint | string, options: WorldOptions & RunOptions = {}): World {
    if (typeof seed === 'number' && !Number.isSafeInteger(seed)) {
      throw new MoiraiError('bad-argument', `the seed ${seed} is not an exact whole number: give a bigint or a string`);
    }
    return new World(this.engine, this.#handle, seed === undefined ? null : String(seed), options);
  }
}

/** Made apart from any constructor, so that it cannot hold on to the object that it frees. */
const releaser = (own: Engine, request: unknown) => () => own.ask(request);

type Kind = 'call' | 'query' | 'draw';

/** Something that is checked once, and then given values in any world of its story. */
class Prepared<K extends Kind> extends Owned {
  readonly #handle: number;
  readonly kind: K;

  /** @internal */
  constructor(own: Engine, story: number, kind: K, text: string, variables: Record<string, string>) {
    const handle = own.ask<number>({ prepare: [story, kind, text, Object.entries(variables)] });
    super(own, releaser(own, { freePrepared: handle }));
    this.#handle = handle;
    this.kind = kind;
  }

  /** @internal */
  handleIn(engine: Engine): number {
    if (engine !== this.engine)
      throw new MoiraiError('lost', 'this is from before the engine failed: prepare it again');
    return this.#handle;
  }
}

/** A record as it comes, with its arguments as pairs. */
type Sent = Omit<HistoryRecord, 'arguments'> & { arguments: [string, Argument][] };

const received = (record: Sent): HistoryRecord =>
  Object.assign(record, { arguments: Object.fromEntries(record.arguments) });

/** Follows changes to a world. */
export interface Watcher {
  /** What has happened since the last call, in order. */
  news(): News[];
  free(): void;
}

/** Follows the story's `tale`s. News gathers until it is taken, and a save holds none. */
export interface TaleWatcher {
  /** What has become of tales since the last call. Only one with an `open` line is told of as it opens or is dropped. */
  news(): Tale[];
  /** The tales that are open now, in the order of opening. It takes no news. */
  open(): Tale[];
  free(): void;
}

/** A tale as it comes, with its roles as pairs. */
type SentTale = Omit<Tale, 'roles'> & { roles: [string, Value][] };

const told = (tale: SentTale): Tale => ({ ...tale, roles: Object.fromEntries(tale.roles) });

/** One history of a story. */
class World extends Owned {
  readonly #handle: number;
  readonly #records: boolean;
  readonly #callbacks: Callbacks;

  /** @internal */
  constructor(own: Engine, story: number, seed: string | null, options: WorldOptions & RunOptions) {
    const { keepHistory = false, records = true, retell = false, surviveFaults = false, keepYears } = options;
    const { cancel, debug, warning, functions } = options;
    const making = {
      keep_history: keepHistory,
      records,
      retell,
      survive_faults: surviveFaults,
      keep_years: keepYears === undefined ? null : whole('years', keepYears),
      functions: Object.keys(functions ?? {}),
    };
    const callbacks = { debug, warning, functions };
    const handle = own.ask<number>({ newWorld: [story, seed, making] }, { ...callbacks, cancel });
    super(own, releaser(own, { freeWorld: handle }));
    this.#handle = handle;
    this.#records = records;
    this.#callbacks = callbacks;
  }

  #with(options?: RunOptions): Callbacks {
    return options ? { ...this.#callbacks, cancel: options.cancel } : this.#callbacks;
  }

  #ask<T>(call: unknown, options?: RunOptions): T {
    return this.engine.ask({ world: [this.#handle, call] }, this.#with(options));
  }

  /** The year on the story's clock. */
  get year(): number {
    return this.#ask('year');
  }

  /** Runs the start if it has not run yet, and then that many years. After a fault the world can only be read. */
  run(years = 1, options?: RunOptions): void {
    this.#ask({ run: whole('years', years) }, options);
  }

  /** As `run`, by the days of the story's `@calendar`. The history is the same wherever a game stops. */
  runDays(days = 1, options?: RunOptions): void {
    this.#ask({ runDays: whole('days', days) }, options);
  }

  /** Adds years to the time that `runSlice` is to run, after the start if that has not run yet. */
  queueYears(years = 1): void {
    this.#ask({ queueYears: whole('years', years) });
  }

  /** The same with the days of the story's `@calendar`. */
  queueDays(days = 1): void {
    this.#ask({ queueDays: whole('days', days) });
  }

  /** Drops the queued time, but for the rest of the day that is under way, or with no calendar of the year. */
  clearQueue(): void {
    this.#ask('clearQueue');
  }

  /** Runs the queued time for about so many steps, and tells whether all of it has run. The slicing changes no history. */
  runSlice(steps: number, options?: RunOptions): boolean {
    return this.#ask({ runSlice: whole('steps', steps) }, options);
  }

  /**
   * Whether queued time is left to run. Such a world can be read and queried, and drawn from if that uses nothing up.
   * Calls, edits, new watchers and saving are refused, with the code `paused`.
   */
  get paused(): boolean {
    return this.#ask('paused');
  }

  /** The day on the story's clock, or `null` if it has no `@calendar`. */
  get today(): Today | null {
    return this.#ask('today');
  }

  /** Runs an event now, given as in `slay(Person:12, 'poison')`. */
  call(event: string, options?: RunOptions): void {
    this.#ask({ event }, options);
  }

  #edit(edit: unknown, bytes: Uint8Array, options?: RunOptions): Edited {
    this.engine.attach(bytes);
    const created = [];
    for (const [type, first, count] of this.#ask<[string, number, number][]>({ edit }, options)) {
      for (let id = first; id < first + count; id++) created.push({ id: `${type}:${id}` });
    }
    return { created };
  }

  /**
   * Creates entities of a type, as one firing after which the triggers run. One that faults is undone. `values`, which
   * may be a typed array, has one for each property of the first entity, then of the second, and so on.
   */
  create(type: string, count: number, properties: string[], values: ArrayLike<Cell>, options?: RunOptions): Edited {
    return this.#edit([type, whole('entities', count), properties], pack(values), options);
  }

  /** Sets properties of entities that have one type, as `create` does. A set gets just the members given. */
  set(entities: Pick<Entity, 'id'>[], properties: string[], values: ArrayLike<Cell>, options?: RunOptions): Edited {
    return this.#edit([null, entities.length, properties], pack(entities, values), options);
  }

  #apply<K extends Kind, T>(kind: K, prepared: Prepared<K>, values: Argument[], options?: RunOptions): T {
    if (prepared.kind !== kind) throw new MoiraiError('bad-argument', `this is no prepared ${kind}`);
    return this.engine.apply(this.#handle, prepared.handleIn(this.engine), values, this.#with(options)) as T;
  }

  /** Runs a prepared event now. One that faults is undone. */
  callWith(call: Prepared<'call'>, values: Argument[] = [], options?: RunOptions): Called {
    return this.#apply<'call', Called | undefined>('call', call, values, options) ?? { completed: true, created: [] };
  }

  /** Answers a prepared query. */
  askWith(query: Prepared<'query'>, values: Argument[] = [], options?: RunOptions): Value {
    return this.#apply('query', query, values, options);
  }

  /** Makes a prepared draw. */
  drawWith(draw: Prepared<'draw'>, values: Argument[] = [], options?: RunOptions): string {
    return this.#apply('draw', draw, values, options);
  }

  /** The records made since the last take. */
  takeRecords(): HistoryRecord[] {
    return this.#records ? this.#ask<Sent[]>('takeRecords').map(received) : [];
  }

  /** The same records as `moirai run` prints them. It is much quicker. */
  takeText(): string {
    return this.#records ? this.engine.text({ world: [this.#handle, 'takeText'] }) : '';
  }

  /** The records in which an entity takes part, if the history is kept. */
  recordsOf(entity: Pick<Entity, 'id'> | string): HistoryRecord[] {
    return this.#ask<Sent[]>({ recordsOf: idOf(entity) }).map(received);
  }

  /** The records with these ids, which the history must hold. */
  recordsById(ids: number[]): HistoryRecord[] {
    return this.#ask<Sent[]>({ recordsById: ids.map((id) => whole('ids', id)) }).map(received);
  }

  /** Why the record with this id was made, if the history holds it. A longer chain loses its middle. */
  why(record: number, mostSteps = 12): Explanation {
    return this.#ask({ why: [whole('ids', record), whole('steps', mostSteps)] });
  }

  /** The entities of a type, oldest first. */
  entities(type: string): Entity[] {
    return this.#ask({ entities: type });
  }

  /** The entities that have this name or, if the history is kept, had it. */
  find(name: string): Entity[] {
    return this.#ask({ find: name });
  }

  /** All the properties of an entity, by name. */
  properties(entity: Pick<Entity, 'id'> | string): Record<string, Value> {
    return Object.fromEntries(this.#ask<[string, Value][]>({ properties: idOf(entity) }));
  }

  /** Answers a query that was prepared with the story. */
  ask(name: string, options?: RunOptions): Value {
    return this.#ask({ ask: name }, options);
  }

  /** Answers any query. It is compiled first. */
  query(text: string): Value {
    return this.#ask({ query: text });
  }

  /** Draws from a table, with variables for its guards and holes. */
  draw(table: string, variables: Record<string, Entity | string> = {}): string {
    const texts = Object.entries(variables).map(([name, value]) => [name, idOf(value)] as const);
    return this.#ask({ draw: [table, Object.fromEntries(texts)] });
  }

  /** Makes a watcher in the engine, and gives the means to ask it and to free it. */
  #watcher(making: unknown, freeing: string) {
    let handle: number | undefined = this.#ask<number>(making);
    return {
      ask: <T>(call: string): T => {
        if (handle === undefined) throw new MoiraiError('freed', 'this has been freed');
        return this.#ask({ [call]: handle });
      },
      free: () => {
        if (handle !== undefined && !this.freed) this.#ask({ [freeing]: handle });
        handle = undefined;
      },
    };
  }

  /** Watches types, as `Person`, and properties, as `Person.alive`, from now on. */
  watch(...what: string[]): Watcher {
    const { ask, free } = this.#watcher({ watch: what }, 'unwatch');
    return { news: () => ask('news'), free };
  }

  /**
   * Watches the story's `tale`s from now on, in a world that keeps its history. It reads that once, to know which are
   * open, so a restored world has the same ones.
   */
  watchTales(): TaleWatcher {
    const { ask, free } = this.#watcher('watchTales', 'unwatchTales');
    return {
      news: () => ask<SentTale[]>('taleNews').map(told),
      open: () => ask<SentTale[]>('openTales').map(told),
      free,
    };
  }

  /**
   * The world with its story, for `Story.restore` or for any command of `moirai`. One that has kept no history first runs
   * its years again, and keeps it from then on. Cancelling that leaves the world as it was.
   */
  save(options?: RunOptions): Uint8Array {
    return this.engine.detach(this.#ask('save', options));
  }
}

export type { Prepared, World };

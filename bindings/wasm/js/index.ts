import { Binary, type Callbacks, type Engine, Owned, content } from './engine.js';
import type { Wasm } from './loading.js';
import type { CompileOptions, Diagnostic, Entity, EntityType, HistoryRecord, LoadOptions, News } from './types.js';
import { MoiraiError, type RunOptions, type Value, type WorldOptions } from './types.js';

export * from './types.js';

const binary = new Binary();

/** Loads the engine, by default from `moirai.wasm` beside this file. A second call does nothing. */
export const init = (wasm?: Wasm) => binary.load(wasm ?? new URL('moirai.wasm', import.meta.url));

interface Loaded {
  handle: number;
  warnings: Diagnostic[];
  types: EntityType[];
}

function loadOptions({ params = {}, queries = {}, limits = {}, imports }: LoadOptions) {
  const texts = Object.entries(params).map(([name, value]) => [name, String(value)] as const);
  return { params: Object.fromEntries(texts), queries, limits, imports: !!imports };
}

const idOf = (entity: Entity | string) => (typeof entity === 'string' ? entity : entity.id);

/** A story that is ready to run. */
export class Story extends Owned {
  readonly #handle: number;
  /** What is legal, and probably a slip. */
  readonly warnings: Diagnostic[];
  readonly types: EntityType[];

  private constructor(request: unknown, callbacks?: Callbacks) {
    const own = binary.engine();
    const { handle, warnings, types } = own.ask<Loaded>(request, callbacks);
    super(own, releaser(own, { freeStory: handle }));
    this.#handle = handle;
    this.warnings = warnings;
    this.types = types;
  }

  /** Checks and compiles a story. A `MoiraiError` holds all that is wrong with it. */
  static load(text: string | Uint8Array, options: LoadOptions = {}): Story {
    return new Story({ load: [options.name ?? 'story.moi', content(text), loadOptions(options)] }, options);
  }

  /** Makes a saved world again, which takes as long as its years did. Its old records are not gathered. */
  static restore(save: Uint8Array, options: CompileOptions & WorldOptions & RunOptions = {}): World {
    const story = new Story({ loadSave: [[...save], loadOptions(options)] });
    try {
      return new World(story.engine, story.#handle, null, options);
    } finally {
      story.free();
    }
  }

  /** A world in which nothing has run yet. The seed is a 64-bit number or any word. */
  world(seed: number | bigint | string = 42, options: WorldOptions = {}): World {
    if (typeof seed === 'number' && !Number.isSafeInteger(seed)) {
      throw new MoiraiError('bad-argument', `the seed ${seed} is not an exact whole number: give a bigint or a string`);
    }
    return new World(this.engine, this.#handle, String(seed), options);
  }
}

/** Made apart from any constructor, so that it cannot hold on to the object that it frees. */
const releaser = (own: Engine, request: unknown) => () => own.ask(request);

/** Follows changes to a world. */
export interface Watcher {
  /** What has happened since the last call, in order. */
  news(): News[];
  free(): void;
}

/** One history of a story. */
class World extends Owned {
  readonly #handle: number;
  readonly #options: WorldOptions;

  /** @internal */
  constructor(own: Engine, story: number, seed: string | null, options: WorldOptions & RunOptions) {
    const request = { newWorld: [story, seed, options.keepHistory ?? false, options.records ?? true] };
    const handle = own.ask<number>(request, { cancel: options.cancel });
    super(own, releaser(own, { freeWorld: handle }));
    this.#handle = handle;
    this.#options = { ...options };
  }

  #ask<T>(call: unknown, { cancel }: RunOptions = {}): T {
    return this.engine.ask({ world: [this.#handle, call] }, { cancel, debug: this.#options.debug });
  }

  /** The year on the story's clock. */
  get year(): number {
    return this.#ask('year');
  }

  /** Runs the start if it has not run yet, and then that many years. After a fault the world can only be read. */
  run(years = 1, options?: RunOptions): void {
    if (!Number.isSafeInteger(years) || years < 0) {
      throw new MoiraiError('bad-argument', `years are a whole number, 0 or more, and not ${years}`);
    }
    this.#ask({ run: years }, options);
  }

  /** Runs an event now, given as in `slay(Person:12, 'poison')`. */
  call(event: string, options?: RunOptions): void {
    this.#ask({ event }, options);
  }

  /** The records made since the last take. */
  takeRecords(): HistoryRecord[] {
    return this.#options.records === false ? [] : this.#ask('takeRecords');
  }

  /** The same records as `moirai run` prints them. It is much quicker. */
  takeText(): string {
    return this.#options.records === false ? '' : this.engine.text({ world: [this.#handle, 'takeText'] });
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
  properties(entity: Entity | string): Record<string, Value> {
    return Object.fromEntries(this.#ask<[string, Value][]>({ properties: idOf(entity) }));
  }

  /** Answers a query that was prepared with the story. */
  ask(name: string, options?: RunOptions): Value {
    return this.#ask({ ask: name }, options);
  }

  /** Answers any query. It costs a load of the story and a copy of the entities. */
  query(text: string): Value {
    return this.#ask({ query: text });
  }

  /** Draws from a table, with variables for its guards and holes. */
  draw(table: string, variables: Record<string, Entity | string> = {}): string {
    const texts = Object.entries(variables).map(([name, value]) => [name, idOf(value)] as const);
    return this.#ask({ draw: [table, Object.fromEntries(texts)] });
  }

  /** Watches types, as `Person`, and properties, as `Person.alive`, from now on. It needs `keepHistory`. */
  watch(...what: string[]): Watcher {
    let handle: number | undefined = this.#ask<number>({ watch: what });
    return {
      news: () => {
        if (handle === undefined) throw new MoiraiError('freed', 'this has been freed');
        return this.#ask({ news: handle });
      },
      free: () => {
        if (handle !== undefined && !this.freed) this.#ask({ unwatch: handle });
        handle = undefined;
      },
    };
  }

  /** The world with its story, for `Story.restore` or for any command of `moirai`. */
  save(): Uint8Array {
    return Uint8Array.from(this.#ask<number[]>('save'));
  }
}

export type { World };

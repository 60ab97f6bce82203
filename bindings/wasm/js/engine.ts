// A WebAssembly module, and the passing of text to and from it. src/ is the other side.

import { type Wasm, compile } from './loading.js';
import { type Argument, type Diagnostic, type Imports, MoiraiError, type WorldOptions } from './types.js';
import { pack } from './wire.js';

/** A module has either `embed` or the functions of sessions. */
interface Exports {
  memory: WebAssembly.Memory;
  buffer(length: number): number;
  embed(): number;
  apply(world: number, prepared: number): number;
  attachment(length: number): number;
  new_session(): number;
  explore(session: number): number;
  free_session(session: number): void;
}

/** What the engine may call during one request. */
export interface Callbacks extends Pick<WorldOptions, 'debug' | 'warning' | 'functions'> {
  imports?: Imports;
  cancel?: (yearsDone: number) => boolean;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export const content = (text: string | Uint8Array) => (text instanceof Uint8Array ? { bytes: [...text] } : { text });

function parse(text: string): unknown {
  const revive = (_: string, value: { bigint?: string } | null) => (value?.bigint ? BigInt(value.bigint) : value);
  // A reviver slows the parser several times over.
  return JSON.parse(text, text.includes('{"bigint":') ? revive : undefined);
}

function unwrap<T>(text: string): T {
  const response = parse(text) as { ok: T } | { error: { code: string; message: string; diagnostics: Diagnostic[] } };
  if ('ok' in response) return response.ok;
  throw new MoiraiError(response.error.code, response.error.message, response.error.diagnostics);
}

export class Engine {
  readonly #exports: Exports;
  #callbacks: Callbacks | undefined;
  #thrown: { error: unknown } | undefined;
  /** After a trap its memory is in no known state. */
  lost = false;

  constructor(module: WebAssembly.Module) {
    const host = {
      milliseconds: () => performance.now(),
      is_cancelled: (years: number) => !!this.#guard(() => this.#callbacks?.cancel?.(years)) || !!this.#thrown,
      debug: (length: number) => this.#guard(() => this.#callbacks?.debug?.(this.#read(length))),
      warning: (length: number) =>
        this.#guard(() => this.#callbacks?.warning?.(parse(this.#read(length)) as Diagnostic)),
      answer: (length: number) =>
        !!this.#guard(() => this.#answer(...(parse(this.#read(length)) as [string, Argument[]]))),
      read_import: (length: number) =>
        this.#write(this.#import(...(JSON.parse(this.#read(length)) as [string, string]))),
    };
    this.#exports = new WebAssembly.Instance(module, { host }).exports as unknown as Exports;
  }

  /** An exception must not unwind the engine's frames, so it waits until the engine has returned. */
  #guard<T>(callback: () => T): T | undefined {
    try {
      return callback();
    } catch (error) {
      this.#thrown ??= { error };
      return undefined;
    }
  }

  #answer(name: string, values: Argument[]): boolean {
    const answer = this.#callbacks?.functions?.[name]?.(...(values as never[]));
    if (answer === undefined) return false;
    const bytes = pack([answer]);
    this.#bytes(bytes.length).set(bytes);
    return true;
  }

  #import(importer: string, path: string): string {
    try {
      const file = this.#callbacks?.imports?.(importer, path);
      return JSON.stringify({ Ok: file && [file.name, content(file.text)] });
    } catch (error) {
      return JSON.stringify({ Err: error instanceof Error ? error.message : String(error) });
    }
  }

  #bytes(length: number, of: 'buffer' | 'attachment' = 'buffer'): Uint8Array {
    // First, since the memory may grow. An address past 2 GiB comes as a negative number.
    const address = this.#exports[of](length) >>> 0;
    return new Uint8Array(this.#exports.memory.buffer, address, length);
  }

  #write(text: string): void {
    const bytes = encoder.encode(text);
    this.#bytes(bytes.length).set(bytes);
  }

  #read(length: number): string {
    return decoder.decode(this.#bytes(length >>> 0));
  }

  enter<T>(work: (exports: Exports) => T, callbacks: Callbacks = {}): T {
    if (this.lost) throw new MoiraiError('lost', 'this was lost when the engine failed: load the story again');
    if (this.#callbacks) throw new MoiraiError('busy', 'a callback cannot call the engine');
    let result: T;
    this.#callbacks = callbacks;
    this.#thrown = undefined;
    try {
      result = work(this.#exports);
    } catch (error) {
      this.lost = true;
      throw new MoiraiError('lost', `the engine has run out of memory, or has a fault: ${String(error)}`);
    } finally {
      this.#callbacks = undefined;
    }
    const thrown = this.#thrown as { error: unknown } | undefined;
    if (thrown) throw thrown.error;
    return result;
  }

  exchange(request: string, work: (exports: Exports) => number, callbacks?: Callbacks): string {
    return this.enter((exports) => {
      this.#write(request);
      return this.#read(work(exports));
    }, callbacks);
  }

  /** Leaves a save or packed values for the next request, which as JSON would be several times the size. */
  attach(save: Uint8Array): void {
    if (!ArrayBuffer.isView(save)) throw new MoiraiError('bad-argument', 'a save is a Uint8Array');
    this.enter(() => this.#bytes(save.length, 'attachment').set(save));
  }

  /** Takes the save that the last request has left. */
  detach(length: number): Uint8Array {
    return this.enter((exports) => {
      const save = this.#bytes(length, 'attachment').slice();
      exports.attachment(0);
      return save;
    });
  }

  /** A request of the embedding API, whose answer is plain text. */
  text(request: unknown, callbacks?: Callbacks): string {
    return this.exchange(JSON.stringify(request), (exports) => exports.embed(), callbacks);
  }

  /** A request of the embedding API. */
  ask<T>(request: unknown, callbacks?: Callbacks): T {
    return unwrap(this.text(request, callbacks));
  }

  /** Gives values to something prepared. There is no answer from a call that completed and created nothing. */
  apply<T>(world: number, prepared: number, values: Argument[], callbacks: Callbacks): T | undefined {
    const bytes = pack(values);
    const text = this.enter((exports) => {
      this.#bytes(bytes.length).set(bytes);
      const length = exports.apply(world, prepared);
      return length === 0 ? '' : this.#read(length);
    }, callbacks);
    return text === '' ? undefined : unwrap(text);
  }
}

/** One of the package's `.wasm` files. */
export class Binary {
  #compiled: WebAssembly.Module | undefined;
  #current: Engine | undefined;

  async load(source: Wasm): Promise<void> {
    if (this.#compiled) return;
    const module = await compile(source);
    this.#compiled ??= module;
  }

  /** The engine for new stories. One that was lost is replaced. */
  engine(): Engine {
    if (!this.#compiled) throw new MoiraiError('not-ready', 'await init() first');
    if (!this.#current || this.#current.lost) this.#current = new Engine(this.#compiled);
    return this.#current;
  }
}

const forgotten = new FinalizationRegistry<() => void>((release) => release());

/** Something in the engine's memory. */
export class Owned {
  #release: (() => void) | undefined;
  readonly #engine: Engine;

  /** `release` must not refer to the new object, or that could never be collected. */
  protected constructor(engine: Engine, release: () => void) {
    this.#engine = engine;
    this.#release = () => engine.lost || release();
    forgotten.register(this, this.#release, this);
  }

  protected get freed(): boolean {
    return !this.#release;
  }

  protected get engine(): Engine {
    if (!this.#release) throw new MoiraiError('freed', 'this has been freed');
    return this.#engine;
  }

  /** Gives its memory back now, which otherwise waits for the garbage collector. */
  free(): void {
    this.#release?.();
    this.#release = undefined;
    forgotten.unregister(this);
  }
}

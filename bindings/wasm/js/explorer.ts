// The entry `moirai/explorer`.

import type { Api, Method, Response } from './api.js';
import { Binary, type Engine, Owned } from './engine.js';
import type { Wasm } from './loading.js';

export type * as api from './api.js';
export { MoiraiError } from './types.js';

const binary = new Binary();

/** Loads the engine, by default from `explorer.wasm` beside this file. A second call does nothing. */
export const init = (wasm?: Wasm) => binary.load(wasm ?? new URL('explorer.wasm', import.meta.url));

const sessionReleaser = (own: Engine, handle: number) => () => own.enter((exports) => exports.free_session(handle));

/** The explorer's API: the one that `moirai serve` answers. */
export class Explorer extends Owned {
  readonly #handle: number;

  constructor() {
    const own = binary.engine();
    const handle = own.enter((exports) => exports.new_session());
    super(own, sessionReleaser(own, handle));
    this.#handle = handle;
  }

  /** Answers a request in JSON with a response in JSON. */
  handle(request: string): string {
    return this.engine.exchange(request, (exports) => exports.explore(this.#handle));
  }

  request<M extends Method>(method: M, params: Api[M]['params']): Response<M> {
    return JSON.parse(this.handle(JSON.stringify({ method, params }))) as Response<M>;
  }
}

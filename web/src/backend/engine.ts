// A channel to a worker of its own. Each world has one, so a story that runs for ever holds up nothing else, and
// closing a world gives all its memory back.
import wasm from '$wasm/explorer.wasm?url';
import type { Request, Response } from '../api/types';
import { message } from '../lib/format';
import { type Channel, failure } from './host';

let compiled: Promise<WebAssembly.Module> | undefined;

/** Not streamed, since that needs a file host to know the type of a .wasm file. */
async function compile() {
  const response = await fetch(wasm);
  if (!response.ok) throw new Error(`${response.status} for ${response.url}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export class Engine implements Channel {
  #running?: { worker: Worker; ready: Promise<void> };
  /** Answers come in the order of the requests. */
  #waiting: ((response: Response) => void)[] = [];

  #start() {
    const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }) => this.#waiting.shift()?.(JSON.parse(data));
    worker.onerror = (event) => {
      event.preventDefault();
      this.#stop(`The engine stopped, perhaps for want of memory: ${event.message ?? 'it did not load'}`);
    };
    const ready = (compiled ??= compile()).then(
      (module) => worker.postMessage(module),
      (error) => {
        compiled = undefined;
        this.#stop(`The engine did not load: ${message(error)}`);
      },
    );
    return { worker, ready };
  }

  #stop(reason: string) {
    this.#running?.worker.terminate();
    this.#running = undefined;
    for (const answer of this.#waiting.splice(0)) answer({ error: failure('internal', reason) });
  }

  send(request: Request) {
    const { worker, ready } = (this.#running ??= this.#start());
    void ready.then(() => worker.postMessage(JSON.stringify(request)));
    return new Promise<Response>((answer) => this.#waiting.push(answer));
  }

  close() {
    this.#stop('The world was closed.');
  }
}

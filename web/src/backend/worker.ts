// The engine, off the page's thread. The first message is its compiled module, and each later one a request.
import { Explorer, init } from '$wasm/explorer.js';

let explorer: Promise<Explorer> | undefined;

self.onmessage = async ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data !== 'string') return void (explorer = init(data).then(() => new Explorer()));
  try {
    self.postMessage((await explorer!).handle(data));
  } catch (error) {
    // A trap leaves the engine's memory in doubt. This reaches the page as the worker's error.
    self.reportError(error);
  }
};

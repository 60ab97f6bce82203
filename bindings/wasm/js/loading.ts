// Finding and compiling a `.wasm` file, in Node, in a page, or in a bundle.

import { MoiraiError } from './types.js';

/** A `.wasm` file in any form. */
export type Wasm = URL | string | BufferSource | WebAssembly.Module;

/**
 * Vite 7's dev server moves a package's code into a folder `deps` and leaves its other files behind.
 * So it is asked where the file is. Other bundlers must not follow that import.
 */
async function locate(url: string): Promise<string> {
  const vite = (import.meta as { env?: { DEV?: boolean; BASE_URL?: string } }).env;
  const moved = vite?.DEV && /^http.*\/deps\/((?:moirai|explorer)\.wasm)$/.exec(url);
  if (!moved) return url;
  const question = `${vite.BASE_URL}@id/moirai/${moved[1]}?url`;
  const answer = (await import(/* @vite-ignore */ /* webpackIgnore: true */ question)) as { default: string };
  return answer.default;
}

async function download(url: string): Promise<BufferSource> {
  if (url.startsWith('file:') && typeof process === 'object') {
    // No import, which a bundler for browsers would try to follow.
    return process.getBuiltinModule('node:fs/promises').readFile(new URL(url));
  }
  const failure = (why: string | number) =>
    new MoiraiError('not-ready', `cannot load ${url}: ${why}. Serve the file there, or give init() its URL`);
  const response = await fetch(await locate(url));
  if (!response.ok) throw failure(response.status);
  const bytes = await response.arrayBuffer();
  // The server of a single-page app answers any path with its page.
  if (new TextDecoder().decode(bytes.slice(0, 4)) !== '\0asm') throw failure('it is not WebAssembly');
  return bytes;
}

export async function compile(source: Wasm): Promise<WebAssembly.Module> {
  const found = source instanceof URL || typeof source === 'string' ? await download(String(source)) : source;
  return found instanceof WebAssembly.Module ? found : WebAssembly.compile(found);
}

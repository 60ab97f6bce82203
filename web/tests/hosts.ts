// Starts a browser, and the two back ends.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, extname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

const web = join(import.meta.dirname, '..');

export const moirai = process.env.MOIRAI ?? join(web, '../target/debug/moirai');

export interface Running {
  address: string;
  stop(): unknown;
}

export function launch() {
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error('Put chromium on the PATH, or name it in CHROMIUM.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

export async function serve(story: string, options: string[] = [], port = '0'): Promise<Running> {
  // With so many steps, only a cancel ends an endless year.
  const child = spawn(moirai, [
    'serve',
    story,
    '--port',
    port,
    '--no-open',
    '--max-steps',
    '1000000000000000',
    ...options,
  ]);
  const ended = once(child, 'exit').catch(() => {});
  let complaints = '';
  child.stderr.on('data', (text) => (complaints += text));
  await once(child, 'spawn');
  for await (const line of createInterface(child.stdout)) {
    const address = /http:\S+/.exec(line)?.[0];
    if (address) return { address, stop: () => (child.kill(), ended) };
  }
  throw new Error(`moirai serve gave no address: ${complaints}`);
}

/** The static site on the plainest of file hosts: in a folder, and with no type for a .wasm file. */
export async function hostSite(): Promise<Running> {
  const site = join(web, 'site');
  if (!existsSync(site)) throw new Error('Build the site first, with `npm run site`.');
  const types: Record<string, string> = {
    '.html': 'text/html',
    '.js': 'text/javascript',
    '.css': 'text/css',
    '.svg': 'image/svg+xml',
  };
  const server = createServer(async ({ url = '' }, response) => {
    const name = /^\/some\/folder\/(.*)/.exec(new URL(url, 'http://localhost').pathname)?.[1];
    const file = join(site, name || 'index.html');
    const body = name === undefined ? undefined : await readFile(file).catch(() => undefined);
    response
      .writeHead(body ? 200 : 404, { 'Content-Type': types[extname(file)] ?? 'application/octet-stream' })
      .end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/some/folder/`,
    stop: () => server.close(),
  };
}

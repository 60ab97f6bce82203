// Starts a browser, and the two back ends.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, extname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { pack } from '../src/backend/link';

const web = join(import.meta.dirname, '..');

export const moirai = process.env.MOIRAI ?? join(web, '../target/debug/moirai');

export interface Running {
  address: string;
  stop(): unknown;
}

export const BACK_ENDS = ['server', 'wasm'] as const;
export type BackEnd = (typeof BACK_ENDS)[number];

/** The browser that a variable names, or else the first of some names that is on the path. */
export function findBrowser(variable: string, ...names: string[]) {
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env[variable] ?? onPath.find(existsSync);
  if (!found) throw new Error(`Put ${names[0]} on the PATH, or name it in ${variable}.`);
  return found;
}

export function launch() {
  const executablePath = findBrowser('CHROMIUM', 'chromium');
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

const stories = join(import.meta.dirname, 'stories');
export const storyOf = (name: string, folder = stories) => ({ name, text: readFileSync(join(folder, name), 'utf8') });

/** Starts a back end on a copy of one of the stories of these tests or of the engine's, or else of the examples. */
export async function stage(backEnd: BackEnd, name: string) {
  const folder = mkdtempSync(join(tmpdir(), 'moirai-'));
  cpSync(stories, folder, { recursive: true });
  cpSync(join(web, '../tests/stories'), folder, { recursive: true });
  const story = join(folder, name);
  const isExample = !existsSync(story);
  if (isExample) cpSync(join(web, '../stories'), folder, { recursive: true });
  const host = await (backEnd === 'server' ? serve(story) : hostSite());
  const stem = name.replace(/\.moi$/, '');
  const parts = existsSync(join(folder, stem)) ? readdirSync(join(folder, stem)).map((it) => `${stem}/${it}`) : null;
  const files = () => [name, ...(parts ?? ['words.moi'])].map((it) => storyOf(it, folder));
  const packed = backEnd === 'wasm' ? `story=${isExample ? name : await pack(files())}` : '';
  return {
    host,
    story,
    addressOf: (view: string) => `${host.address}#/${view}${packed && (view.includes('?') ? '&' : '?')}${packed}`,
    strike() {
      host.stop();
      rmSync(folder, { recursive: true });
    },
  };
}

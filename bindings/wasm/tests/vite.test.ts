// The packed package in a Vite 7 project with no configuration, in Chromium.

import assert from 'node:assert/strict';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';
import { type InlineConfig, type PreviewServer, type ViteDevServer, build, createServer, preview } from 'vite';
import { atStart, cli, installed } from './support.mjs';

const folder = installed();
const story = atStart("repeat(5) { record('{random(1000)}') }");
const files = {
  'tale.moi': story,
  'index.html': '<!doctype html><link rel="icon" href="data:,"><script type="module" src="/main.js"></script>',
  'main.js': `
    import { Story, init } from 'moirai';
    import * as explorer from 'moirai/explorer';
    async function play() {
      const lost = await init('nowhere.wasm').catch((error) => error.message);
      await Promise.all([init(), explorer.init()]);
      const world = Story.load(${JSON.stringify(story)}).world(7);
      world.run(0);
      const files = [{ name: 'empty.moi', text: '' }];
      return { lost, text: world.takeText(), opened: 'ok' in new explorer.Explorer().request('open', { files }) };
    }
    play().catch(String).then((seen) => (document.title = JSON.stringify(seen)));`,
};
for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);

const onPath = (process.env.PATH ?? '').split(delimiter).map((place) => join(place, 'chromium'));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
assert.ok(executablePath, 'Put chromium on the PATH, or name it in CHROMIUM.');
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

async function visit(server: ViteDevServer | PreviewServer) {
  const page = await browser.newPage();
  try {
    await page.goto(server.resolvedUrls!.local[0]!, { timeout: 0 });
    await page.waitForFunction('document.title', null, { timeout: 120_000 });
    assert.deepEqual(JSON.parse(await page.title()), {
      lost: 'cannot load nowhere.wasm: it is not WebAssembly. Serve the file there, or give init() its URL',
      text: cli('run', join(folder, 'tale.moi'), '--seed', '7'),
      opened: true,
    });
  } finally {
    await page.close();
    await server.close();
  }
}

const address = { host: '127.0.0.1', port: 0 };
const config = (base: string): InlineConfig => ({
  root: folder,
  base,
  server: address,
  preview: address,
  logLevel: 'warn',
});

for (const base of ['/', '/game/']) {
  test(`init() finds its file in the dev server, under ${base}`, async () => {
    const server = await createServer(config(base));
    await visit(await server.listen());
    assert.ok(existsSync(join(folder, 'node_modules/.vite/deps/moirai.js')), 'Vite has moved the code');
  });
}

test('init() finds its file in a build', async () => {
  await build(config('/game/'));
  await visit(await preview(config('/game/')));
});

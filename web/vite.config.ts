// `vite build` makes the bundle that `moirai serve` embeds. With `--mode site` it makes the static site.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig, type Plugin } from 'vite';

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** The typeface's licence must go wherever it does, and Vite lists only those of scripts. */
const fontLicence: Plugin = {
  name: 'font-licence',
  generateBundle() {
    const source = readFileSync(path('node_modules/@fontsource-variable/literata/LICENSE'));
    this.emitFile({ type: 'asset', fileName: 'licence-literata.txt', source });
  },
};

export default defineConfig(({ mode }) => ({
  base: './',
  plugins: [svelte(), fontLicence],
  resolve: {
    alias: {
      $host: path(mode === 'site' ? 'src/backend/browser.svelte.ts' : 'src/backend/server.svelte.ts'),
      $wasm: path('../bindings/wasm/dist'),
    },
  },
  worker: { format: 'es' },
  build: {
    outDir: mode === 'site' ? 'site' : 'dist',
    target: 'es2023',
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    license: { fileName: 'licences.txt' },
  },
}));

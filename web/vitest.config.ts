import { defineConfig } from 'vitest/config';

// The time limits only end a test that would never pass, so they are far above what a slow machine needs.
export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'measure' ? 'tests/measure.ts' : 'tests/**/*.test.ts'],
    fileParallelism: false,
    testTimeout: 240_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
}));

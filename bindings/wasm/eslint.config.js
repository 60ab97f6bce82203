import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

export default defineConfig({ ignores: ['dist', 'js/api.ts'] }, js.configs.recommended, ts.configs.recommended, {
  // tsc checks the names, in the .mjs files too.
  rules: { eqeqeq: 'error', 'no-undef': 'off' },
});

import js from '@eslint/js';
import node from 'eslint-plugin-n';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

export default defineConfig(
  { ignores: ['dist', 'js/api.ts'] },
  js.configs.recommended,
  ts.configs.recommended,
  // tsc checks the names, in the .mjs files too.
  { rules: { eqeqeq: 'error', 'no-undef': 'off' } },
  // The package uses only what every Node in `engines` has.
  {
    files: ['js/**'],
    plugins: { n: node },
    languageOptions: node.configs['flat/recommended-module'].languageOptions,
    rules: {
      'n/no-unsupported-features/es-builtins': 'error',
      'n/no-unsupported-features/es-syntax': 'error',
      'n/no-unsupported-features/node-builtins': ['error', { allowExperimental: true }],
    },
  },
);

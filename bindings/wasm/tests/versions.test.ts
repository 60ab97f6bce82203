// The README names the oldest browsers that have all that the package uses, by MDN's data. ESLint does so for Node.

import data, { type Identifier } from '@mdn/browser-compat-data' with { type: 'json' };
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import binaryen from 'binaryen';
import ts from 'typescript';
import { transformWithEsbuild } from 'vite';
import { home } from './support.mjs';

const readme = readFileSync(join(home, 'README.md'), 'utf8').replace(/\s+/g, ' ');
const [, chrome, firefox, safari] = /Chrome (\d+), Firefox (\d+) (?:and|or) Safari ([\d.]*\d)/.exec(readme) ?? [];
const stated = { chrome, firefox, safari };
const filesIn = (folder: string, ending: string) =>
  readdirSync(join(home, folder)).flatMap((name) => (name.endsWith(ending) ? [join(home, folder, name)] : []));

/** By MDN's names. */
const WASM_FEATURES = {
  'bulk-memory-operations': binaryen.Features.BulkMemory | binaryen.Features.BulkMemoryOpt,
  'fixed-width-SIMD': binaryen.Features.SIMD128,
  'non-trapping-float-to-int-conversions': binaryen.Features.NontrappingFPToInt,
  'sign-extension-operations': binaryen.Features.SignExt,
};

/** Each standard global or member that the source names, with MDN's entry. */
function standardNames(): Map<string, Identifier> {
  const sources = filesIn('js', '.ts');
  const program = ts.createProgram(sources, {
    lib: ['lib.esnext.d.ts', 'lib.dom.d.ts'],
    types: [],
    module: ts.ModuleKind.NodeNext,
  });
  const [checker, found] = [program.getTypeChecker(), new Map<string, Identifier>()];
  const visit = (node: ts.Node) => {
    const symbol = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node) : undefined;
    const declaration = symbol?.valueDeclaration;
    if (symbol && declaration && program.isSourceFileDefaultLibrary(declaration.getSourceFile())) {
      const holder = ts.findAncestor(
        declaration.parent,
        (it) => ts.isInterfaceDeclaration(it) || ts.isVariableDeclaration(it),
      );
      const owner = (holder as ts.NamedDeclaration | undefined)?.name?.getText().replace(/^Readonly|Constructor$/, '');
      const family = owner?.replace(/^(Big)?(Int|Uint|Float)\d+Array$/, 'TypedArray');
      for (const section of [data.javascript.builtins, data.api, data.webassembly.api]) {
        for (const within of owner && family ? [section?.[owner], section?.[family]] : [section]) {
          const entry = within?.[symbol.name] ?? within?.[`${symbol.name}_static`];
          if (entry) found.set(owner ? `${owner}.${symbol.name}` : symbol.name, entry);
        }
      }
    }
    if (!ts.isTypeNode(node)) ts.forEachChild(node, visit);
  };
  sources.forEach((source) => visit(program.getSourceFile(source)!));
  return found;
}

test('the stated browsers are the oldest with every API and WebAssembly feature that is used', () => {
  const used = standardNames();
  for (const name of ['FinalizationRegistry.register', 'Object.fromEntries', 'Uint8Array.set', 'Instance', 'fetch']) {
    assert.ok(used.has(name), `${name} is used, and was not found`);
  }
  for (const name of Object.keys(WASM_FEATURES)) used.set(name, data.webassembly[name]!);
  // The newest syntax, as the next test holds.
  used.set('a private method', data.javascript.classes!.private_class_methods!);
  for (const browser of ['chrome', 'firefox', 'safari'] as const) {
    const needs = [...used].map(([name, entry]) => {
      const added = [entry.__compat!.support[browser]].flat()[0]?.version_added;
      return { name, version: added ? Number(added.replace('≤', '')) : Infinity };
    });
    // The data leaves out Chrome's old limit of 4 KB on a module that a page instantiates at once.
    if (browser === 'chrome') needs.push({ name: 'new WebAssembly.Instance', version: 115 });
    const newest = needs.reduce((a, b) => (b.version > a.version ? b : a));
    assert.equal(Number(stated[browser]), newest.version, `${newest.name} needs ${browser} ${newest.version}`);
  }
});

test('the stated browsers read the syntax as it is', async () => {
  const target = Object.entries(stated).map(([browser, version]) => browser + version);
  for (const file of filesIn('dist', '.js')) {
    const lower = async (target: string[]) =>
      (await transformWithEsbuild(readFileSync(file, 'utf8'), file, { target })).code;
    assert.equal(await lower(target), await lower(['esnext']), file);
  }
});

test('the modules use no other feature of WebAssembly', () => {
  for (const name of ['moirai.wasm', 'explorer.wasm']) {
    const module = binaryen.readBinary(readFileSync(join(home, 'dist', name)));
    module.setFeatures(Object.values(WASM_FEATURES).reduce((a, b) => a | b));
    assert.ok(module.validate(), name);
    module.dispose();
  }
});

test('the README and the manifest state the same Node', () => {
  const { engines } = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8')) as { engines: { node: string } };
  const [, older, newer] = /Node (\d+\.\d+) or a later 20, or (\d+\.\d+) or later/.exec(readme) ?? [];
  assert.equal(engines.node, `^${older}.0 || >=${newer}.0`);
});

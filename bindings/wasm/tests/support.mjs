import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '../../..');
export const home = join(root, 'bindings/wasm');
const binary = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target', 'debug/moirai');

/** What a program prints. @param {string} program @param {string[]} args */
export function output(program, args, cwd = root) {
  return execFileSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' });
}

/** What the command line prints. `cargo build` makes it. @param {string[]} args */
export const cli = (...args) => output(process.env.MOIRAI ?? binary, args);

/** A story of one event, which runs at the start. @param {string} body */
export const atStart = (body) => `@start\nevent only {\n${body}\n}\n`;

/** A new folder, in which the package is installed from its archive. */
export function installed() {
  const folder = mkdtempSync(join(tmpdir(), 'moirai-'));
  const archive = output('npm', ['pack', '--silent', '--pack-destination', folder], home).trim();
  output('npm', ['install', '--offline', '--no-audit', '--prefix', '.', `./${archive}`], folder);
  return folder;
}

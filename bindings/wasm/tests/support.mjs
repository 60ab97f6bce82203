import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '../../..');
const binary = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target', 'debug/moirai');

/** What a program prints. @param {string} program @param {string[]} args */
export function output(program, args, cwd = root) {
  return execFileSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' });
}

/** What the command line prints. `cargo build` makes it. @param {string[]} args */
export const cli = (...args) => output(process.env.MOIRAI ?? binary, args);

/** A story of one event, which runs at the start. @param {string} body */
export const atStart = (body) => `@start\nevent only {\n${body}\n}\n`;

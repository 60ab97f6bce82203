// A story packed small enough to go in a link.
import type { Draft } from '../api/types';
import { fromBase64, toBase64 } from '../lib/base64';

const PREFIX = 'z.';
const MOST_BYTES = 8 << 20;

export const isPacked = (story: string) => story.startsWith(PREFIX) && !story.endsWith('.moi');

export async function pack(files: Draft[]): Promise<string> {
  const json = JSON.stringify(files.map(({ name, text }) => [name, text]));
  const bytes = await new Response(
    new Blob([json]).stream().pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();
  const base64 = toBase64(new Uint8Array(bytes));
  return PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** Throws if the link is cut short, is no story, or unpacks to too much. */
export async function unpack(packed: string): Promise<Draft[]> {
  const base64 = packed.slice(PREFIX.length).replaceAll('-', '+').replaceAll('_', '/');
  const bytes = fromBase64(base64);
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      if ((size += chunk.length) > MOST_BYTES) throw new Error('too large');
      out.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate')).pipeThrough(bounded);
  const files = ((await new Response(stream).json()) as unknown[][]).map(([name, text]) => {
    if (typeof name !== 'string' || typeof text !== 'string') throw new Error('not a file');
    return { name, text };
  });
  if (!files.length) throw new Error('no files');
  return files;
}

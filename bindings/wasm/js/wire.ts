// Values on their way into the engine, as bytes. src/embed/wire.rs reads them. JSON would take several times as long.

import { type Cell, MoiraiError } from './types.js';

const [NULL, FALSE, TRUE, DOUBLE, WHOLE, TEXT, ENTITY, LIST] = [0, 1, 2, 3, 4, 5, 6, 7] as const;
/** A buffer that has grown past this is not kept. */
const KEPT = 1 << 16;

const encoder = new TextEncoder();
let bytes = new Uint8Array(KEPT);
let view = new DataView(bytes.buffer);
let end = 0;

/** Writes a tag, and gives the place of so many bytes after it. */
function begin(tag: number, size: number): number {
  if (end + 1 + size > bytes.length) {
    const larger = new Uint8Array(2 * (end + 1 + size));
    larger.set(bytes);
    [bytes, view] = [larger, new DataView(larger.buffer)];
  }
  bytes[end] = tag;
  end += 1 + size;
  return end - size;
}

function putText(tag: number, text: string) {
  const start = begin(tag, 4 + 3 * text.length) + 4;
  let length = 0;
  // The encoder takes longer to call than a short text takes to copy.
  for (let code; (code = text.charCodeAt(length)) < 128 && length < 64;) bytes[start + length++] = code;
  if (length < text.length) length = encoder.encodeInto(text, bytes.subarray(start)).written;
  view.setUint32(start - 4, length, true);
  end = start + length;
}

function put(value: Cell, isMember: boolean) {
  if (typeof value === 'number') {
    const at = begin(DOUBLE, 8);
    view.setFloat64(at, value, true);
  } else if (typeof value === 'string') putText(TEXT, value);
  else if (typeof value === 'boolean' || value === null) begin(value ? TRUE : value === null ? NULL : FALSE, 0);
  else if (typeof value === 'bigint') {
    if (BigInt.asIntN(64, value) !== value) throw new MoiraiError('bad-argument', `${value} needs more than 64 bits`);
    const at = begin(WHOLE, 8);
    view.setBigInt64(at, value, true);
  } else if (Array.isArray(value) && !isMember) {
    const at = begin(LIST, 4);
    view.setUint32(at, value.length, true);
    for (const member of value) put(member, true);
  } else if (!Array.isArray(value) && typeof value?.id === 'string') putText(ENTITY, value.id);
  else throw new MoiraiError('bad-argument', 'a value is null, a boolean, a number, a bigint, a string or an entity');
}

/** The values of these lists, end to end. The bytes last until the next call. */
export function pack(...lists: ArrayLike<Cell>[]): Uint8Array {
  if (bytes.length > KEPT) view = new DataView((bytes = new Uint8Array(KEPT)).buffer);
  end = 0;
  for (const values of lists) for (let at = 0; at < values.length; at++) put(values[at] as Cell, false);
  return bytes.subarray(0, end);
}

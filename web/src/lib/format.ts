// Numbers as a reader wants them.
import type { Life } from '../api/types';

const digits = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });

export const figure = (value: number) => digits.format(value);

export const counted = (count: number, one: string, many = `${one}s`) => `${figure(count)} ${count === 1 ? one : many}`;

/** A span of years, which may be open at its end. */
export const span = (from: number, to?: number | null) => (from === to ? `${from}` : `${from}–${to ?? ''}`);

/** The years of a period, or of a life. */
export function dates({ period, born, died, alive, created }: Life) {
  if (period) return period.to === null ? `since ${period.from}` : span(period.from, period.to);
  if (born === null) return created === null ? '' : `since ${created}`;
  return died !== null ? span(born, died) : `${alive === null ? 'since' : 'born'} ${born}`;
}

export const message = (error: unknown) => (error instanceof Error ? error.message : String(error));

// Numbers as a reader wants them.
import type { Chapter, Segment, TaleView } from '../api/types';

const digits = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });

export const figure = (value: number) => digits.format(value);

export const counted = (count: number, one: string, many = `${one}s`) => `${figure(count)} ${count === 1 ? one : many}`;

/** A span of years, which may be open at its end. */
export const span = (from: number, to?: number | null) => (from === to ? `${from}` : `${from}–${to ?? ''}`);

/** A period's own years, and the chapter's if it lacks more of them than those shared with its neighbours. */
export function chapterYears({ periodYears: period, from, to }: Chapter, now: number) {
  if (!period) return '';
  const whole = from <= period.from + 1 && to >= (period.to ?? now) - 1;
  const own = period.to === null ? `since ${period.from}` : span(period.from, period.to);
  return whole ? own : `${own}, here ${span(from, to)}`;
}

export const taleYears = ({ open, from, to }: TaleView) => (open ? `since ${from}` : span(from, to));

export const plain = (text: Segment[]) => text.map((part) => part.text).join('');

export const message = (error: unknown) => (error instanceof Error ? error.message : String(error));

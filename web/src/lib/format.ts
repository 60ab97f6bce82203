// Numbers as a reader wants them.

const digits = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });

export const figure = (value: number) => digits.format(value);

export const counted = (count: number, one: string, many = `${one}s`) => `${figure(count)} ${count === 1 ? one : many}`;

/** A span of years, which may be open at its end. */
export const span = (from: number, to?: number | null) => (from === to ? `${from}` : `${from}–${to ?? ''}`);

export const message = (error: unknown) => (error instanceof Error ? error.message : String(error));

// The browser's storage, which may be full or switched off.

export function recall<T>(key: string): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(`moirai.${key}`) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

/** Stores a value, or forgets it if it is undefined. Gives whether that worked. */
export function remember(key: string, value: unknown): boolean {
  try {
    if (value === undefined) localStorage.removeItem(`moirai.${key}`);
    else localStorage.setItem(`moirai.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** What follows the prefix in each key that has it. */
export function remembered(prefix: string): string[] {
  try {
    const start = `moirai.${prefix}`;
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(start) ? key.slice(start.length) : []));
  } catch {
    return [];
  }
}

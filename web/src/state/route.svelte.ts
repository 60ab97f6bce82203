// The address is the state of the view: `#/page/subject?name=value`. A hash works on any file host.

type Values = Record<string, string | number | null | undefined>;

export const isParam = (name: string) => name.startsWith('set.');

/** These say which world is meant, and so go along with every link. */
const namesWorld = (name: string) => ['story', 'seed', 'years', 'drop'].includes(name) || isParam(name);

function parse(hash: string) {
  const [, path, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(hash)!;
  const [page, subject = ''] = path.split('/');
  const read = (text: string) => Object.fromEntries(new URLSearchParams(text));
  return { page, subject: read(`s=${subject}`).s, values: read(query) };
}

function encode(values: Values) {
  // An empty param is the story's own default, where none at all is the host's value.
  const given = Object.entries(values).filter(([name, value]) => value != null && (value !== '' || isParam(name)));
  if (!given.length) return '';
  return String(new URLSearchParams(given.map(([name, value]) => [name, String(value)]))).replaceAll('%3A', ':');
}

function write(path: string, ...queries: string[]) {
  const query = queries.filter(Boolean).join('&');
  return `#/${path}${query && '?'}${query}`;
}

class Route {
  #parts = $state.raw(parse(location.hash));
  readonly page = $derived(this.#parts.page);
  readonly subject = $derived(this.#parts.subject);
  readonly #world = $derived(Object.fromEntries(this.entries.filter(([name]) => namesWorld(name))));
  /** A page has hundreds of links, and a whole story may be in each. */
  readonly #worldQuery = $derived(encode(this.#world));
  #gesture?: string;
  /** Goes up with each link that is followed, even to the address that is open. */
  visits = $state(0);

  /** Called when the address has changed from outside: by a link, or by Back. */
  read() {
    this.#gesture = undefined;
    this.visits++;
    this.#parts = parse(location.hash);
  }

  get entries() {
    return Object.entries(this.#parts.values);
  }

  get(name: string): string | undefined {
    return this.#parts.values[name];
  }

  number(name: string) {
    const value = Number(this.get(name) || NaN);
    return Number.isFinite(value) ? value : undefined;
  }

  whole(name: string) {
    const value = Math.trunc(this.number(name) ?? NaN);
    return Number.isSafeInteger(value) ? value : undefined;
  }

  /** A link to another view of this world. */
  to(path: string, values: Values = {}) {
    if (Object.keys(values).some(namesWorld)) return write(path, encode({ ...values, ...this.#world, ...values }));
    return write(path, encode(values), this.#worldQuery);
  }

  /** A link to this view with some changes. A changed list starts again at its first page. */
  with(values: Values) {
    const path = this.subject ? `${this.page}/${this.subject}` : this.page;
    return write(path, encode({ ...this.#parts.values, page: null, ...values }));
  }

  /** Goes there. The steps of one `gesture`, such as typing or dragging, are one step for Back. */
  set(values: Values, gesture?: string) {
    const address = this.with(values);
    if (address === location.hash) return;
    try {
      if (gesture && gesture === this.#gesture) history.replaceState(history.state, '', address);
      else history.pushState(null, '', address);
    } catch {
      // Safari refuses more than 100 changes in 10 seconds, which a slider can make. The view still follows.
    }
    this.#gesture = gesture;
    this.#parts = parse(address);
  }

  /** Corrects the address, with no step for Back. */
  correct(values: Values) {
    history.replaceState(history.state, '', this.with({ page: this.get('page'), ...values }));
    this.#parts = parse(location.hash);
  }
}

export const route = new Route();

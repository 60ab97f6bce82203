// The back end of `moirai serve`: requests go over HTTP, and the story is a file on disk.
import type { Draft, File, Request, Response } from '../api/types';
import { type Drafts, Workspace } from '../state/workspace.svelte';
import { ask, type Channel, failure, failureOf, type Host } from './host';

const POLL_MILLIS = 700;

/** The server stops a run whose request has been given up, so closing a line ends even a year that never would. */
class Line implements Channel {
  #requests = new AbortController();

  async send(request: Request): Promise<Response> {
    // A world is closed along with its line, and that request must still arrive.
    const signal = request.method === 'close' ? undefined : this.#requests.signal;
    try {
      const headers = { 'Content-Type': 'application/json' };
      const response = await fetch('api', { method: 'POST', headers, body: JSON.stringify(request), signal });
      if (response.headers.get('Content-Type')?.includes('json')) return await response.json();
      if (response.status < 500) return { error: failure('badRequest', await response.text()) };
    } catch {
      if (signal?.aborted) return { error: failure('noWorld', 'The world was closed.') };
    }
    // The next poll that is answered clears it, and all that failed is then tried again.
    host.workspace.trouble = 'The server does not answer. Is `moirai serve` still running?';
    return { error: failure('internal', host.workspace.trouble) };
  }

  close() {
    this.#requests.abort();
    this.#requests = new AbortController();
  }
}

const channel = new Line();

class Disk extends Workspace {
  #version?: string;
  /** Polls and saves take turns, so that an old answer never follows a newer one. */
  #turn: Promise<unknown> = Promise.resolve();

  #inTurn(work: () => Promise<void>) {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  async #refresh() {
    try {
      const { version, files, settings, save } = await ask(channel, 'files', { known: this.#version });
      this.#version = version;
      // The server may have been started again with others.
      if (JSON.stringify(settings) !== JSON.stringify(this.settings)) this.settings = settings;
      if (JSON.stringify(save) !== JSON.stringify(this.saveFile)) this.saveFile = save ?? undefined;
      if (files) {
        // An edit that the file has caught up with is over, and must not come back when the file moves on.
        const caughtUp = (name: string) => files.find((file) => file.name === name)?.text === this.drafts[name].text;
        this.receive(files, Object.fromEntries(Object.entries(this.drafts).filter(([name]) => !caughtUp(name))));
      }
      this.trouble = undefined;
    } catch (error) {
      this.trouble = failureOf(error).message;
    }
  }

  follow() {
    let timer: number;
    const poll = async () => {
      await this.#inTurn(() => this.#refresh());
      timer = window.setTimeout(poll, POLL_MILLIS);
    };
    void poll();
    return () => clearTimeout(timer);
  }

  /** The server reads for itself what has not been edited. */
  override request(files: Draft[]) {
    return files.filter((file, at) => (at === 0 ? this.anyEdited : this.edited(file.name)));
  }

  override get unsaved() {
    return this.anyEdited;
  }

  override retry = () => this.#inTurn(() => this.#refresh());

  /** Writes every edit that overwrites nothing. A new part must be there before what imports it. */
  override save = () =>
    this.#inTurn(async () => {
      const edits = Object.entries(this.drafts).filter(([name]) => this.edited(name) && !this.inConflict(name));
      edits.reverse().sort(([a], [b]) => Number(this.hasOriginal(a)) - Number(this.hasOriginal(b)));
      const written: Drafts = {};
      let files: File[] | null = null;
      try {
        for (const [name, edit] of edits) {
          ({ files } = await ask(channel, 'save', { name, ...edit }));
          written[name] = edit;
        }
      } finally {
        if (files) this.#settle(files, written);
        await this.#refresh();
      }
    });

  /** Typing may have gone on during a save, and now builds on what was written. */
  #settle(files: File[], written: Drafts) {
    const drafts = Object.entries(this.drafts).flatMap(([name, edit]) => {
      const saved = files.find((file) => file.name === name && file.text === written[name]?.text);
      return edit === written[name] ? [] : [[name, saved ? { ...edit, version: saved.version } : edit]];
    });
    this.receive(files, Object.fromEntries(drafts));
  }
}

export const host: Host = { connect: () => new Line(), workspace: new Disk() };

// The back end of `moirai serve`: requests go over HTTP, and the story is a file on disk.
import type { Draft, Request, Response } from '../api/types';
import { Workspace } from '../state/workspace.svelte';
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
      return { error: failure('badRequest', await response.text()) };
    } catch {
      if (signal?.aborted) return { error: failure('noWorld', 'The world was closed.') };
      return { error: failure('internal', 'The server does not answer. Is `moirai serve` still running?') };
    }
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
      const { version, files, settings } = await ask(channel, 'files', { known: this.#version });
      this.#version = version;
      if (files) {
        [this.originals, this.settings] = [files, settings];
        // An edit that the file has caught up with is over, and must not come back when the file moves on.
        this.drafts = Object.fromEntries(Object.entries(this.drafts).filter(([name]) => this.edited(name)));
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

  override save = (name: string) =>
    this.#inTurn(async () => {
      const draft = this.drafts[name];
      if (!this.edited(name)) return;
      try {
        const { files } = await ask(channel, 'save', { name, ...draft });
        const saved = files?.find((file) => file.name === name);
        // Typing may have gone on meanwhile, and now builds on what was saved.
        const { [name]: latest, ...others } = this.drafts;
        if (saved && latest && latest !== draft) others[name] = { ...latest, version: saved.version };
        if (files) [this.originals, this.drafts] = [files, others];
      } finally {
        await this.#refresh();
      }
    });
}

export const host: Host = { connect: () => new Line(), workspace: new Disk() };

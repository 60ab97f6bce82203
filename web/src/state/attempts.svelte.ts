// What the reader asks for with a button, and may fail.
import { host } from '$host';
import { failureOf } from '../backend/host';

export class Attempts {
  busy = $state(false);
  /** The last one, if it failed. It goes when the host's own trouble comes or goes, since that is told elsewhere. */
  failed = $derived<{ title: string; retry: () => void } | undefined>(void host.workspace.trouble);

  async make(work: () => unknown) {
    [this.busy, this.failed] = [true, undefined];
    try {
      await work();
    } catch (error) {
      if (!host.workspace.trouble) this.failed = { title: failureOf(error).message, retry: () => this.make(work) };
    }
    this.busy = false;
  }
}

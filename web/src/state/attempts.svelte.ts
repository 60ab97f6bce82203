// What the reader asks for with a button, and may fail.
import { host } from '$host';
import type { Problem } from '../api/types';
import { failureOf } from '../backend/host';

export class Attempts {
  busy = $state(false);
  /** The last one, if it failed. It goes when the host's own trouble comes or goes, since that is told elsewhere. */
  failed = $derived<{ title: string; retry: () => void; problems: Problem[] } | undefined>(void host.workspace.trouble);

  async make(work: () => unknown) {
    [this.busy, this.failed] = [true, undefined];
    try {
      await work();
    } catch (error) {
      const { message, diagnostics } = failureOf(error);
      if (!host.workspace.trouble)
        this.failed = { title: message, retry: () => this.make(work), problems: diagnostics };
    }
    this.busy = false;
  }
}

// Keeps the world in view in step with the story and the address. The old world stays until a new one has run.
import { host } from '$host';
import type { Failure } from '../api/types';
import { ask, failure, failureOf, Refusal } from '../backend/host';
import { withSave } from '../backend/saves';
import { route } from './route.svelte';
import { type Recipe, World } from './world';

/** How long a cancelled run may take to finish its year, before it is given up. */
const PATIENCE_MILLIS = 1500;

const CANCELLED = failure('story', 'The run was cancelled before it had a year to show.');

interface Run {
  recipe: Recipe;
  years: number;
  /** As far as it has got. */
  world?: World;
  cancelled?: boolean;
  /** Ends the wait for the engine, whatever it is doing. */
  abandon?: () => void;
}

class Session {
  world = $state.raw<World>();
  /** Why the world in view is not the one that was asked for. */
  failure = $state.raw<Failure>();
  progress = $state.raw<{ done: number; total: number }>();
  /** Whether the next world should time its rules. */
  profile = $state(false);

  #run?: Run;
  #wanted?: [Recipe, number];

  show(recipe: Recipe, years: number) {
    this.#wanted = [recipe, years];
    const [before, shown] = [this.#run, this.world];
    const fits = (world?: World) =>
      world?.recipe.key === recipe.key &&
      (world.recipe.request.profile || !recipe.request.profile) &&
      world.status.years <= years;
    if (before && fits(before.world) && !before.cancelled) return void (before.years = years);
    if (before) this.#drop(before);
    void this.#make((this.#run = { recipe, years, world: fits(shown) && !shown?.spent ? shown : undefined }));
  }

  /** Makes the world again, if the last try failed or the one in view is spent. */
  retry() {
    if (this.#wanted && !this.#run && (this.failure || this.world?.spent)) this.show(...this.#wanted);
  }

  /** Gives up all, as for another story. */
  clear() {
    if (this.#run) this.#drop(this.#run);
    this.world?.close();
    this.world = this.failure = this.#wanted = undefined;
  }

  #fail(failure: Failure) {
    this.failure = failure;
    if (!this.world?.spent) return;
    this.world.close();
    this.world = undefined;
  }

  /** Stops at the end of the year, or else goes back to the last year that is known to end. */
  cancel() {
    const run = this.#run;
    if (!run) return;
    run.cancelled = true;
    setTimeout(() => {
      if (this.#run !== run) return;
      this.#drop(run);
      if (!run.world?.status.years) return this.#fail(CANCELLED);
      route.correct({ years: run.world.status.years });
    }, PATIENCE_MILLIS);
  }

  #drop(run: Run) {
    if (!run.world?.is(this.world) || run.cancelled) run.abandon?.();
    this.#run = this.progress = undefined;
  }

  async #make(run: Run) {
    const channel = run.world?.channel ?? host.connect();
    run.abandon = () => (run.world ? run.world.close() : channel.close());
    try {
      if (!run.world) {
        this.progress = { done: 0, total: run.years };
        // A server that is started again counts its worlds afresh, and would give this number to another tab's.
        const [id] = crypto.getRandomValues(new Uint32Array(1));
        const opened = await withSave(channel, run.recipe.kept, () =>
          ask(channel, 'open', { ...run.recipe.request, id }),
        );
        run.world = new World(channel, run.recipe, opened, opened.status);
        if (this.#run !== run) return run.abandon();
      }
      while (run.world.status.years < run.years && !run.world.status.fault && !run.cancelled) {
        this.progress = { done: run.world.status.years, total: run.years };
        run.world = await run.world.advance(run.years);
        if (this.#run !== run) return;
      }
      const { world, years } = run;
      if (run.cancelled && years && !world.status.years && !world.status.fault) throw new Refusal(CANCELLED);
      this.#run = this.progress = this.failure = undefined;
      // The address asked for fewer years while the last slice ran.
      if (world.status.years > years) {
        if (!world.is(this.world)) world.close();
        return this.show(run.recipe, years);
      }
      if (!world.is(this.world)) this.world?.close();
      this.world = world;
      if (run.cancelled) route.correct({ years: world.status.years });
    } catch (error) {
      if (this.#run !== run) return;
      const lengthening = run.world?.is(this.world);
      this.#drop(run);
      if (lengthening && failureOf(error).code === 'noWorld') this.retry();
      else this.#fail(failureOf(error));
    }
  }
}

export const session = new Session();

let last: World;

/** The world in view. What needs it is drawn only while there is one, but may look once more as it is taken down. */
export const current = () => (last = session.world ?? last);

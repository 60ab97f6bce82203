// Keeps the world in view in step with the story and the address. The old world stays until a new one has run.
import { host } from '$host';
import type { Failure } from '../api/types';
import { ask, failure, failureOf } from '../backend/host';
import { route } from './route.svelte';
import { type Recipe, World } from './world';

/** How long a cancelled run may take to finish its year, before it is given up. */
const PATIENCE_MILLIS = 1500;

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
  /** A world that is still in view, though its engine no longer has it. */
  #lost?: World;

  show(recipe: Recipe, years: number) {
    this.#wanted = [recipe, years];
    const [before, shown] = [this.#run, this.world];
    const fits = (world?: World) =>
      world?.recipe.key === recipe.key &&
      (world.recipe.request.profile || !recipe.request.profile) &&
      world.status.years <= years &&
      !world.is(this.#lost);
    if (before && fits(before.world) && !before.cancelled) return void (before.years = years);
    if (before) this.#drop(before);
    void this.#make((this.#run = { recipe, years, world: fits(shown) ? shown : undefined }));
  }

  /** Makes the world again: the engine has let it go, or the last try failed. */
  retry() {
    this.#lost = this.world;
    if (this.#wanted && !this.#run) this.show(...this.#wanted);
  }

  /** Stops at the end of the year, or else goes back to the last year that is known to end. */
  cancel() {
    const run = this.#run;
    if (!run) return;
    run.cancelled = true;
    setTimeout(() => {
      if (this.#run !== run) return;
      this.#drop(run);
      if (run.world) route.correct({ years: run.world.status.years });
      else this.failure = failure('story', 'The run was cancelled before the start of the story had ended.');
    }, PATIENCE_MILLIS);
  }

  #drop(run: Run) {
    // A world that was being lengthened is now at no known year.
    if (run.world?.is(this.world)) this.#lost = this.world;
    if (!run.world?.is(this.world) || run.cancelled) run.abandon?.();
    this.#run = this.progress = undefined;
  }

  async #make(run: Run) {
    const channel = run.world?.channel ?? host.connect();
    run.abandon = () => (run.world ? run.world.close() : channel.close());
    try {
      if (!run.world) {
        this.progress = { done: 0, total: run.years };
        const opened = await ask(channel, 'open', run.recipe.request);
        run.world = new World(channel, run.recipe, opened, opened.status);
        if (this.#run !== run) return run.abandon();
      }
      while (run.world.status.years < run.years && !run.world.status.fault && !run.cancelled) {
        this.progress = { done: run.world.status.years, total: run.years };
        run.world = await run.world.advance(run.years);
        if (this.#run !== run) return;
      }
      const { world, years } = run;
      this.#run = this.progress = this.failure = undefined;
      // The address asked for fewer years while the last slice ran.
      if (world.status.years > years) {
        if (world.is(this.world)) this.#lost = world;
        else world.close();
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
      else this.failure = failureOf(error);
    }
  }
}

export const session = new Session();

/** The world in view. Every page but the story's is drawn only when there is one. */
export const current = () => session.world!;

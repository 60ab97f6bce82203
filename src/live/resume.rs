//! For hosts that leave it open whether a world will ever be saved, and so whether it needs its history.

use super::replay::{Deaf, differs};
use super::{World, WorldOptions};
use crate::diagnostic::{Diagnostic, Span};
use crate::run::{Halt, Host};
use crate::save::Digest;
use crate::story::Story;

impl World {
    /// The world of a story that was loaded from a save, going on with this seed or else the save's. It holds its past
    /// only if it keeps its history. The host hears what any new `@start` event tells, and with `retell` the past
    /// records before that, for which the history is kept.
    ///
    /// # Errors
    ///
    /// If the story is from no save, a new `@start` event faults, the world passes the limit on memory, or the host cancels.
    pub fn resumed(
        story: &Story,
        seed: Option<u64>,
        options: WorldOptions,
        retell: bool,
        host: &mut dyn Host,
    ) -> Result<World, Halt> {
        let unsaved = || Diagnostic::error("not-a-save", Span::NOWHERE, "this story was not loaded from a save");
        let save = story.saved().ok_or_else(|| Halt::Fault(unsaved().into()))?;
        host.poll(0).continue_value().ok_or(Halt::Cancelled)?;
        let options = WorldOptions { keep_history: options.keep_history || retell, ..options };
        let mut world = World::new(story, seed.unwrap_or(save.seed()), options);
        world.halt.clone().map_or(Ok(()), Err)?;
        if retell {
            world.retell(host)?;
        }
        if world.has_started() {
            world.run(0, host)?;
        }
        Ok(world)
    }

    /// Makes a world [`savable`](World::savable) after all. One that has kept no history runs its years again, from its
    /// start or its save, and keeps it from then on. The host hears nothing, and may cancel. Any other world, and one
    /// that has stopped, is left as it is.
    ///
    /// ```
    /// use moirai::{LoadOptions, Source, Story, World, WorldOptions};
    ///
    /// let text = "@frequency(1, EveryXYear, 1) event weather { record('It rains') }";
    /// let story = Story::load(Source::new("sky.moi", text), &LoadOptions::default())?;
    /// let mut world = World::new(&story, 42, WorldOptions::default());
    /// world.run(3, &mut ())?;
    /// world.recall(WorldOptions::default(), &mut ())?;
    /// assert!(world.records().count() == 3 && world.save().is_ok());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is paused, the history passes the limit on memory, or the host cancels. The world is then as it was, and can go on.
    pub fn recall(&mut self, options: WorldOptions, host: &mut dyn Host) -> Result<(), Halt> {
        if self.machine.store.ledger.is_kept() || self.is_halted() {
            return Ok(());
        }
        self.refuse_if_paused("be saved").map_err(Halt::Fault)?;
        let mut again = World::savable(&self.story, self.seed(), options);
        if self.has_started() {
            let (host, release) = (&mut Deaf(host), env!("CARGO_PKG_VERSION"));
            let deeds = &self.journal.deeds[again.journal.deeds.len()..];
            // The dated calls that were made are among the deeds.
            again.planned = self.story.1.calls.len();
            // The host may have chosen that for some of the years, and it changes none that has no fault.
            again.survive_faults(true);
            again.machine.asking.follow(Some(&self.machine.asking.answers));
            again.run(0, host)?;
            again.relive(deeds, (self.year(), self.machine.day_reached()), release, host)?;
            if again.machine.records != self.machine.records || Digest::of_state(&again) != Digest::of_state(self) {
                return Err(differs(release, "its entities differ"));
            }
            again.planned = self.planned;
            again.machine.asking.follow(None);
            again.journal.draws.clone_from(&self.journal.draws);
        }
        again.survive_faults(self.machine.survives_faults());
        again.machine.store.take_taps(&mut self.history.machine.store, &self.history.story.0.program.schema);
        *self = again;
        Ok(())
    }
}

//! Saving a world, and opening a save under its own story or another.

use super::{World, WorldOptions};
use crate::diagnostic::LoadError;
use crate::run::{Halt, Host};
use crate::save::{Contents, Save, SaveError, Stored};
use crate::source::Source;
use crate::story::{LoadOptions, Story};
use std::sync::Arc;

impl Save {
    /// Loads the story that the world was saved under, with the world in it: every [`World`] of that story starts from
    /// the saved year. The options' params take the place of the saved ones from then on, and a limit that is left at
    /// its default takes the save's, if that is lower.
    ///
    /// # Errors
    ///
    /// Gives what is wrong with the options or the save.
    pub fn story(&self, options: &LoadOptions) -> Result<Story, Box<LoadError>> {
        let written = self.written();
        Story::of_save(
            written.source(),
            written.edition,
            &LoadOptions { loader: Some(written), ..options.clone() },
            &self.contents(options.limits, &mut ())?,
        )
    }

    /// The same with another story, whose rules apply from the saved year on. [`Story::adjustments`] tells what that
    /// means for the world.
    ///
    /// ```
    /// use moirai::{LoadOptions, Source, Story, World, WorldOptions};
    ///
    /// let story = |verb: &str| format!("@frequency(1, EveryXYear, 1) event weather {{ record('It {verb}') }}");
    /// let first = Story::load(Source::new("sky.moi", story("rains")), &LoadOptions::default())?;
    /// let mut world = World::savable(&first, 42, WorldOptions::default());
    /// world.run(1, &mut ())?;
    ///
    /// let second = world.keep()?.revise(Source::new("sky.moi", story("snows")), &LoadOptions::default())?;
    /// assert_eq!(second.adjustments()[0].message, "the event `weather` is edited");
    /// let mut world = World::restore(&second, WorldOptions::default(), &mut ())?;
    /// world.run(1, &mut ())?;
    /// assert!(world.records().map(|record| record.to_string()).eq(["1: It rains", "2: It snows"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Gives what is wrong with the story, and each edit that would lose something of the world.
    pub fn revise(&self, source: Source, options: &LoadOptions) -> Result<Story, Box<LoadError>> {
        Story::of_save(source, Default::default(), options, &self.contents(options.limits, &mut ())?)
    }
}

impl World {
    /// Like [`new`](World::new), for a world that can be [saved](World::save), and so keeps its history.
    pub fn savable(story: &Story, seed: u64, options: WorldOptions) -> World {
        World::new(story, seed, WorldOptions { keep_history: true, ..options })
    }

    /// The [`savable`](World::savable) world of a story that [`Save::story`] or [`Save::revise`] loaded, with the save's
    /// seed. The host hears its past records. Nothing is simulated, but for any `@start` event that is new.
    ///
    /// # Errors
    ///
    /// If the story is from no save, the world passes the limit on memory, or the host cancels.
    pub fn restore(story: &Story, options: WorldOptions, host: &mut dyn Host) -> Result<World, Halt> {
        World::resumed(story, None, options, true, host)
    }

    /// Tells a host the records so far, if the history is kept.
    ///
    /// # Errors
    ///
    /// If the host cancels, which does not stop the world, or the world could not be read from its save.
    pub fn retell(&self, host: &mut dyn Host) -> Result<(), Halt> {
        self.halt.clone().filter(|_| !self.has_started()).map_or(Ok(()), Err)?;
        let told = self.records().try_for_each(|record| {
            host.record(&record)?;
            if record.id().is_multiple_of(1 << 14) { host.poll(0) } else { std::ops::ControlFlow::Continue(()) }
        });
        told.continue_value().ok_or(Halt::Cancelled)
    }

    /// The world as bytes for [`Save::read`]. It changes nothing.
    ///
    /// # Errors
    ///
    /// As [`keep`](World::keep).
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        self.keep().map(|save| save.to_bytes())
    }

    /// The world as a save. It takes one pass over the entities, and one over the history since the last change of
    /// story, seed or params.
    ///
    /// # Errors
    ///
    /// If a fault or the host has stopped the world, which leaves it in the middle of a year, or it is paused, or keeps no history.
    pub fn keep(&self) -> Result<Save, SaveError> {
        let refuse =
            |why: &str, help| Err(SaveError::new("cannot-save", format!("this world cannot be saved: {why}"), help));
        self.refuse_if_paused("be saved").map_err(SaveError)?;
        if self.is_halted() {
            refuse("it has stopped, and cannot go on", "restore its last save")
        } else if !self.machine.store.ledger.is_kept() {
            refuse("it has kept no history", "make it with `World::savable`")
        } else {
            Ok(Save(Stored::Whole(Arc::new(self.contents()))))
        }
    }

    /// For a world that can be saved.
    pub(super) fn contents(&self) -> Contents {
        let (origin, planned) = (&self.story.1.origin, self.calls_to_come().collect());
        self.journal.contents(
            (&self.story.0, &origin.written, origin.fit.as_ref()),
            (&self.machine, self.start),
            planned,
        )
    }
}

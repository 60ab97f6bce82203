//! Running a world's years again in a world that keeps no history, for a host that watches them.

use std::sync::Arc;

use super::replay::{Deaf, differs};
use super::{World, WorldOptions};
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::program::YEAR_END;
use crate::run::{Halt, Host};
use crate::save::Contents;
use crate::story::{LoadOptions, Story};
use crate::world::ledger::Offset;

/// Years that can be run again in one go: an epoch of the save that a world came from, or with `None` all since.
pub(crate) type Stretch = Option<usize>;

impl World {
    fn saved_contents(&self) -> Option<&Arc<Contents>> {
        self.story.1.origin.fit.as_ref().map(|fit| &fit.contents)
    }

    /// The stretch that holds an entry of the history, and the offset at which that begins.
    pub(crate) fn stretch_of(&self, entry: Offset) -> (Stretch, Offset) {
        let ends = &self.journal.ends;
        let at = ends.partition_point(|&end| end <= entry);
        ((at < ends.len()).then_some(at), at.checked_sub(1).map_or(0, |before| ends[before]))
    }

    /// Those in which something may have happened in a year.
    pub(crate) fn stretches_in(&self, year: i64) -> Vec<Stretch> {
        let epochs = self.saved_contents().map_or(&[][..], |contents| &contents.epochs);
        let has_begun = |at: usize| at == 0 || epochs[at - 1].year <= year;
        let saved = (0..epochs.len()).filter(|&at| has_begun(at) && year <= epochs[at].year);
        saved.map(Some).chain(has_begun(epochs.len()).then_some(None)).collect()
    }

    /// The story of a stretch, with the world as it was before that.
    pub(crate) fn story_of(&self, stretch: Stretch, host: &mut dyn Host) -> Result<Story, Box<LoadError>> {
        if self.journal.has_forgotten()
            || stretch == Some(0) && self.saved_contents().is_some_and(|it| it.forgotten.is_some())
        {
            let message = "those years cannot be run again, since this world has forgotten how they began";
            let error = Diagnostic::error("bad-year", Span::NOWHERE, message);
            return Err(self.story.failure(Halt::Fault(error.help("open a save from before it forgot").into())));
        }
        let Some((at, whole)) = stretch.zip(self.saved_contents()) else { return Ok(self.story.clone()) };
        let (epoch, limits) = (&whole.epochs[at], self.story.limits());
        let before = at.checked_sub(1).map(|before| self.saved_until(whole, before, host)).transpose()?;
        let options = LoadOptions { limits, drop_pending: epoch.dropped.clone(), ..Default::default() };
        Story::of_written(&epoch.story, &options, before.map(Arc::new).as_ref())
    }

    /// The save as it was at the end of an epoch. It holds that world only if years follow, and else that is made again.
    fn saved_until(&self, whole: &Contents, at: usize, host: &mut dyn Host) -> Result<Contents, Box<LoadError>> {
        let epoch = &whole.epochs[at];
        if epoch.state.is_some() {
            return Ok(Contents { planned: vec![], epochs: whole.epochs[..=at].to_vec(), ..whole.clone() });
        } else if at > 0 && !epoch.amendments.is_empty() {
            let mut before = self.saved_until(whole, at - 1, host)?;
            before.amend(epoch.amendments.clone()).map_err(|error| self.story.failure(Halt::Fault(error.0)))?;
            return Ok(before);
        }
        let story = self.story_of(Some(at), host)?;
        let mut world = World::savable(&story, epoch.seed, WorldOptions::default());
        world.survive_faults(true);
        world.relive_epoch(whole, at, &mut Deaf(host)).map_err(|halt| story.failure(halt))?;
        Ok(world.contents())
    }

    fn relive_epoch(&mut self, whole: &Contents, at: usize, host: &mut dyn Host) -> Result<(), Halt> {
        let epoch = &whole.epochs[at];
        self.machine.asking.follow(Some(&epoch.answers));
        self.run(0, host)?;
        self.relive(&epoch.deeds, epoch.end(), &whole.release, host)
    }

    /// Runs a stretch under [its story](World::story_of), and offers the host its cascades. The last stretch may begin at
    /// a waypoint, and goes on to the end of `year` if this world has not come that far.
    pub(crate) fn run_again(
        &self,
        (stretch, story, waypoint): (Stretch, &Story, Option<usize>),
        (year, survives_faults): (i64, bool),
        host: &mut dyn Host,
    ) -> Result<(), Halt> {
        let saved = stretch.zip(self.saved_contents());
        let seed = saved.map_or(self.seed(), |(at, whole)| whole.epochs[at].seed);
        let (mut again, done) = waypoint.map(|at| self.at_waypoint(at)).unwrap_or_else(|| {
            let again = World::new(story, seed, WorldOptions::default());
            let done = again.journal.deeds.len();
            (again, done)
        });
        again.survive_faults(survives_faults);
        again.machine.watch_from(Some(i64::MIN));
        match saved {
            Some((at, whole)) => again.relive_epoch(whole, at, host)?,
            None => self.relive_present(&mut again, (done, year), host)?,
        }
        again.machine.tell_end(&story.0, host);
        Ok(())
    }

    /// `done` is how many of this world's deeds the other has behind it.
    fn relive_present(&self, again: &mut World, (done, year): (usize, i64), host: &mut dyn Host) -> Result<(), Halt> {
        again.machine.asking.follow(Some(&self.machine.asking.answers));
        if self.has_started() {
            // The dated calls that were made are among the deeds.
            again.planned = self.story.1.calls.len();
            again.run(0, host)?;
            let end = (self.year().max(again.year()), YEAR_END);
            again.relive(&self.journal.deeds[done..], end, env!("CARGO_PKG_VERSION"), host)?;
            again.planned = self.planned;
        }
        again.run(0, host)?;
        if year < again.year() { Ok(()) } else { again.run_to((year.abs_diff(again.year()), YEAR_END), host) }
    }

    /// For a replay that never came to a firing of the history.
    pub(crate) fn replay_differs(&self) -> Halt {
        let release = self.saved_contents().map_or(env!("CARGO_PKG_VERSION"), |whole| &whole.release);
        differs(release, "one of its firings does not come")
    }
}

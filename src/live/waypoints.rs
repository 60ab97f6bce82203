//! Copies of a world's state along its way, so that watching a late firing need not run all its years again.

use super::World;
use crate::run::Lasting;

/// How many are kept. With [`GROWTH`], no firing is more than half the run from the last before it, or from the start.
const KEPT: usize = 2;
/// The next is taken when the work has grown by this part of itself.
const GROWTH: u64 = 2;
/// A replay compiles the story again, which for each instruction takes about as long as this much work.
const COMPILING: u64 = 8;

/// The end of a year.
pub(super) struct Waypoint {
    state: Lasting,
    /// How many of each there had been.
    deeds: usize,
    calls: usize,
    answers: (u64, usize),
    work: u64,
}

impl World {
    /// Makes [`trace`](World::trace), [`trace_record`](World::trace_record) and [`follow_reads`](World::follow_reads)
    /// quicker for the years that run from now on. The world copies its entities now and then, and holds two such copies.
    /// It does nothing for a world that keeps no history.
    pub fn expect_traces(&mut self) {
        if self.machine.store.ledger.is_kept() {
            self.waypoints.get_or_insert_default();
        }
    }

    /// Between two years: takes one if it would spare more than it costs. Tells in how many years to ask again.
    pub(super) fn leave_waypoint_if_due(&mut self) -> u64 {
        let (Some(waypoints), machine, story) = (&mut self.waypoints, &self.history.machine, &self.history.story)
        else {
            return u64::MAX;
        };
        let work = machine.firings().saturating_add(machine.store.ledger.end().into());
        let tables = story.0.program.schema.types.iter().zip(&machine.store.tables);
        let words: u64 = tables.map(|(ty, table)| u64::from(table.count()) * ty.props.len() as u64).sum();
        let before = waypoints.last().map_or(0, |last| last.work);
        let worth = (before / GROWTH).max(words / 4).max(COMPILING * story.0.code.ops.len() as u64);
        // Together they take at most a quarter of the limit on memory.
        let fits = words * (8 * KEPT as u64) <= story.limits().memory_bytes / 4;
        if work.saturating_sub(before) >= worth && fits && !machine.is_paused() && self.kept_years.is_none() {
            let first_seed = story.1.origin.fit.as_ref().map_or(self.journal.seed, |fit| fit.contents.first_seed);
            waypoints.drain(..(waypoints.len() + 1).saturating_sub(KEPT));
            waypoints.push(Waypoint {
                state: machine.lasting(&story.0, [self.journal.seed, first_seed]),
                deeds: self.journal.deeds.len(),
                calls: self.history.calls.len(),
                answers: machine.asking.bookmark(),
                work,
            });
        }
        1 + machine.years / 16
    }

    /// The last that was taken before a year began.
    pub(crate) fn waypoint_before(&self, year: i64) -> Option<usize> {
        self.waypoints.as_ref()?.iter().rposition(|it| it.state.year < year)
    }

    /// This world as it was at a waypoint, with no history, and how many of its deeds had been done.
    pub(super) fn at_waypoint(&self, at: usize) -> (World, usize) {
        let waypoint = &self.waypoints.as_deref().unwrap_or_default()[at];
        let mut world = World::blank(&self.story, self.seed(), false, None);
        world.history.calls = self.calls[..waypoint.calls].to_vec();
        let machine = &mut world.history.machine;
        // A kept history forgets no string.
        machine.store.texts.clone_from(&self.machine.store.texts);
        machine.resume(&self.story.0, &waypoint.state, |_| 0);
        machine.asking.answers.clone_from(&self.machine.asking.answers);
        machine.asking.go_back(waypoint.answers);
        (world, waypoint.deeds)
    }
}

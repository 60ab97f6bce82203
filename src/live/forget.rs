//! Endless play: keeping only the last years of a history.

use super::World;
use super::calls::Repeats;
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::history::History;
use crate::run::Halt;
use crate::world::forget::Cut;

/// A history of fewer words is not worth cutting.
const SHORT: u64 = 1 << 12;
/// About how many words a host's call takes, outside the ledger.
const CALL_WORDS: u64 = 32;

impl World {
    /// From now on it keeps at least so many years of its history, and forgets older ones from time to time. Memory then
    /// follows the entities, and so does a save. With `None` it forgets no more. A save does not hold this choice.
    ///
    /// What will happen does not change, nor does any record's id. The [first year](History::first_year) moves up, and
    /// the ids of entries are given anew. The save of a world that has forgotten cannot be rewound.
    ///
    /// ```
    /// use moirai::{LoadOptions, Source, Story, World, WorldOptions};
    ///
    /// let text = "@frequency(100, EveryXYear, 1) event weather { record('It rains') }";
    /// let story = Story::load(Source::new("sky.moi", text), &LoadOptions::default())?;
    /// let mut world = World::savable(&story, 42, WorldOptions::default());
    /// world.keep_years(Some(50))?;
    /// world.run(1000, &mut ())?;
    /// assert!((900..=950).contains(&world.first_year()) && world.record(100_000).is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the world keeps no history.
    pub fn keep_years(&mut self, years: Option<u64>) -> Result<(), Box<LoadError>> {
        if years.is_some() && !self.machine.store.ledger.is_kept() {
            let error = Diagnostic::error("bad-year", Span::NOWHERE, "this world keeps no years at all");
            return Err(self.story.failure(Halt::Fault(error.help("make it with `World::savable`").into())));
        }
        self.kept_years = years;
        Ok(())
    }

    /// For a world between two years. A cut takes a pass over the history, so it waits until that has doubled.
    pub(super) fn forget_if_due(&mut self) {
        let Some((kept, (first, start))) = self.kept_years.zip(self.start) else { return };
        let beside = CALL_WORDS * self.calls.len() as u64 + self.machine.asking.bytes() as u64 / 8;
        let is_long = u64::from(self.machine.store.ledger.end()) + beside >= 2 * u64::from(start) + SHORT;
        if is_long && self.year().abs_diff(first) >= kept.saturating_mul(2).max(1) {
            self.history.index.age();
            self.forget(first, self.year().saturating_sub_unsigned(kept));
        }
    }

    fn forget(&mut self, first: i64, year: i64) {
        let offset = self.end_of_year(year);
        if !self.journal.may_forget(offset) {
            return;
        }
        let roster = self.roster_before(offset);
        let History { story, machine, calls, start, index, .. } = &mut self.history;
        let count = calls.drain(..calls.partition_point(|call| call.year <= year)).len() as u32;
        let is_known = &|ty, row| roster.number(ty, row).is_some();
        *index = Default::default();
        let end = machine.forget(&story.0, &Cut { year, offset, calls: count, rule: story.0.past_rule(), is_known });
        *start = Some((year, end));
        self.journal.forget(first, year, machine.store.ledger.forgotten);
        self.repeats = Repeats::default();
    }
}

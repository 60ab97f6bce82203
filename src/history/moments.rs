//! Telling which firing is meant, to a replay that has no history and may run under another story.

use super::History;
use crate::world::ledger::{Offset, Origin, Raw};

/// A cascade. Only those that the history holds are counted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment {
    /// None for the start, which may set the clock.
    pub year: Option<i64>,
    /// How many came before it then.
    pub nth: usize,
}

impl History {
    /// A firing's cascade, the first firing of that, and how many come before it there. Nothing before `from` counts.
    pub(crate) fn moment_of(&self, firing: Offset, from: Offset) -> Option<(Moment, Offset, usize)> {
        let (own, started) = (self.entry(firing)?.0.year, self.start.map_or(Offset::MAX, |(_, end)| end));
        let (year, begins) = match firing < started {
            true => (None, 0),
            false if own <= self.first_year() => (Some(own), started),
            false => (Some(own), self.end_of_year(own - 1)),
        };
        let (mut roots, mut root, mut within) = (0_usize, 0, 0);
        for (offset, entry) in self.ledger().entries_from(begins.max(from)).take_while(|(offset, _)| *offset <= firing)
        {
            match entry {
                Raw::Firing { origin: Origin::Calendar | Origin::Schedule, .. } => {
                    (roots, root, within) = (roots + 1, offset, 0)
                }
                Raw::Firing { .. } => within += 1,
                _ => {}
            }
        }
        Some((Moment { year, nth: roots.checked_sub(1)? }, root, within))
    }
}

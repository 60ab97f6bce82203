//! What the triggers have seen of changesets that still wait, so that each sees a change once.
//!
//! A cascade is cut into *eras*. A new one begins when a trigger fires for an entity that another changeset has written
//! too. Most cascades have only the first.

use super::Machine;
use super::changes::Touched;
use crate::compile::code::{Code, TriggerCode};
use crate::maps::Map;
use crate::program::{PropId, RuleId};
use crate::world::table::Row;

/// A map with more room than this is dropped and not cleared, which would cost every later cascade time.
const KEPT: usize = 256;

pub(super) type Era = u32;

#[derive(Default)]
pub(super) struct Sightings {
    pub era: Era,
    /// By trigger and entity, the era from which writes count. Each property whose `$old` it reads has its own.
    since: Map<(RuleId, Row, Option<PropId>), Era>,
}

impl Sightings {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        if self.era != 0 {
            self.forget();
        }
    }

    #[cold]
    fn forget(&mut self) {
        self.era = 0;
        if self.since.capacity() > KEPT { self.since = Map::default() } else { self.since.clear() }
    }

    /// The era from which writes to a property are news to a trigger.
    pub(super) fn since(&self, trigger: &TriggerCode, row: Row, prop: PropId) -> Era {
        let own = trigger.olds.iter().any(|old| old.prop == prop).then_some(prop);
        self.since.get(&(trigger.rule, row, own)).copied().unwrap_or(0)
    }

    pub(super) fn bytes(&self) -> usize {
        self.since.capacity() * 40
    }
}

impl Machine {
    /// Notes that the trigger before the cursor fires, if another changeset could show it the same change.
    #[inline(always)]
    pub(super) fn note_sighting(&mut self, code: &Code, touched: &Touched) {
        let table = usize::from(touched.table);
        let trigger = &code.watchers[table].on_changed[self.changes.cursor.trigger as usize - 1];
        if self.changes.is_written_elsewhere(self.store.tables[table].slot(touched.row), trigger.seen_once) {
            self.begin_era(trigger, touched);
        }
    }

    #[inline(never)]
    fn begin_era(&mut self, trigger: &TriggerCode, touched: &Touched) {
        let (rule, row, era) = (trigger.rule, touched.row, self.changes.sightings.era.saturating_add(1));
        for old in &trigger.olds {
            let now = match old.column {
                Some(column) => self.store.get(row, column),
                None => self.store.sets(old.prop).fingerprint(row),
            };
            // A firing to which `$old` gave the present value has not seen that property change.
            if self.changes.change_of(trigger, touched, old.prop).is_some_and(|change| change.first != now) {
                self.changes.sightings.since.insert((rule, row, Some(old.prop)), era);
            }
        }
        self.changes.sightings.since.insert((rule, row, None), era);
        self.changes.sightings.era = era;
    }
}

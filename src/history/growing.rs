//! A part of the index that catches up with a longer ledger, and is not made again.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::History;
use crate::program::PAST_RULE;
use crate::world::ledger::{Offset, Raw};

/// It catches up when it is next wanted, so a run pays nothing for it.
#[derive(Default)]
pub(super) struct Growing<T> {
    current: OnceLock<T>,
    behind: Mutex<Option<T>>,
}

impl<T> Growing<T> {
    /// `catch_up` is given what was there before the ledger grew, if anything was.
    pub(super) fn get(&self, catch_up: impl FnOnce(Option<T>) -> T) -> &T {
        self.current.get_or_init(|| catch_up(self.behind.lock().unwrap_or_else(PoisonError::into_inner).take()))
    }

    #[inline]
    pub(super) fn age(&mut self) {
        if let Some(current) = self.current.take() {
            self.behind = Mutex::new(Some(current));
        }
    }
}

/// How far a ledger has been read.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    pub offset: Offset,
    /// How many records lie before it.
    pub records: u32,
}

impl History {
    /// The end of what can no longer be written over.
    pub(super) fn mark(&self) -> Mark {
        let ledger = self.ledger();
        Mark { offset: ledger.before_year(ledger.firm_end()), records: self.machine.records as u32 }
    }

    /// How many records came before the first that it holds.
    pub(crate) fn forgotten(&self) -> u32 {
        self.ledger().forgotten as u32
    }

    pub(super) fn has_forgotten(&self) -> bool {
        let heads = &self.story.0.code.heads;
        let first = self.ledger().entries().find(|(_, entry)| !matches!(entry, Raw::Year(_)));
        matches!(first, Some((_, Raw::Firing { rule, .. })) if heads[rule.index()].name == PAST_RULE)
    }

    pub(super) fn first_mark(&self) -> Mark {
        Mark { offset: 0, records: self.forgotten() }
    }
}

//! What a world keeps beside its machine so that it can be saved, and the ways in and out of a save.

use std::collections::BTreeMap;

use super::fit::Fit;
use super::format::{Contents, Epoch, Forgotten, Packed, Start};
use super::log::{self, Opening};
use super::shape::{Ids, Shape};
use super::state::{Bygones, State};
use super::{Deed, Written, limits};
use crate::compile::Loaded;
use crate::diagnostic::Diagnostic;
use crate::run::Machine;
use crate::world::ledger::Offset;

#[derive(Default)]
pub(crate) struct Journal {
    pub seed: u64,
    /// Those of the epoch that the world is in.
    pub deeds: Vec<Deed>,
    /// By table: how often the host has drawn from it.
    pub draws: BTreeMap<String, u64>,
    /// If the history is kept: where in the ledger each epoch of the save that the world came from ends.
    pub ends: Vec<Offset>,
    opening: Opening,
    /// Whether that epoch is the last of the save that the world came from.
    continues: bool,
    /// The year of the start, and what has been forgotten, if this world has dropped that save's epochs for its last years.
    cut: Option<(i64, Forgotten)>,
}

impl Journal {
    pub(crate) fn new(seed: u64) -> Journal {
        Journal { seed, ..Journal::default() }
    }

    /// Makes a new machine hold a saved world, with its past if it keeps one. Gives the end of the start in its ledger.
    pub(crate) fn resume(
        &mut self,
        story: &Loaded,
        fit: &Fit,
        machine: &mut Machine,
    ) -> Result<Offset, Box<Diagnostic>> {
        let last = fit.contents.last();
        self.continues = fit.is_same && self.seed == last.seed && last.amendments.is_empty();
        self.deeds = if self.continues { last.deeds.clone() } else { vec![] };
        self.draws.clone_from(&fit.draws);
        machine.asking.answers = if self.continues { last.answers.clone() } else { Default::default() };
        if !machine.store.ledger.is_kept() {
            machine.resume(story, &fit.world, |_| 0);
            return Ok(0);
        }
        let read = fit.read(story, &mut machine.store, self.continues)?;
        (self.opening, self.ends) = (read.opening, read.ends);
        machine.resume(story, &fit.world, |entry| {
            let offset = read.offsets[entry as usize];
            self.opening.causes.extend((offset < self.opening.offset).then_some((offset, entry)));
            offset
        });
        Ok(read.start)
    }

    /// Whether the ledger can lose all before an offset. What an earlier story told cannot be saved as this one's.
    pub(crate) fn may_forget(&self, offset: Offset) -> bool {
        offset >= self.opening.offset
    }

    pub(crate) fn has_forgotten(&self) -> bool {
        self.cut.is_some()
    }

    /// Notes that the ledger, which began with the year `first`, has lost all up to the end of another.
    pub(crate) fn forget(&mut self, first: i64, year: i64, records: u64) {
        self.deeds.retain(|deed| deed.when().0 > year);
        self.opening = Opening::default();
        self.cut = Some((self.cut.map_or(first, |(began, _)| began), Forgotten { year, records }));
    }

    /// `start` is the year and the end of the ledger when the start had run, if it has.
    pub(crate) fn contents(
        &self,
        (story, written, fit): (&Loaded, &Written, Option<&Fit>),
        (machine, start): (&Machine, Option<(i64, Offset)>),
        planned: Vec<String>,
    ) -> Contents {
        let (first_ids, no_bygones) = (Ids::first(&story.program.schema), Bygones::default());
        let (ids, bygones) = fit.map_or((&first_ids, &no_bygones), |fit| (&fit.ids, &fit.bygones));
        let (numbers, first_seed) = (ids.numbers(), fit.map_or(self.seed, |fit| fit.contents.first_seed));
        let (log, entries) = log::write(story, &machine.store, &numbers, &self.opening);
        let state = start.map(|_| {
            let world = (story, &machine.store.texts, machine.lasting(story, [self.seed, first_seed]));
            Packed::of(&State::new(world, (ids, &numbers), (bygones, &self.draws), |cause| entries.number(cause)))
        });
        let mut epochs = fit.map_or(vec![], |fit| fit.contents.epochs.clone());
        let so_far = epochs.pop_if(|_| self.continues);
        epochs.retain(|_| self.cut.is_none());
        epochs.push(Epoch {
            story: written.clone(),
            seed: self.seed,
            dropped: so_far.map(|it| it.dropped).or(fit.map(|fit| fit.dropped.clone())).unwrap_or_default(),
            amendments: vec![],
            shape: Shape::new(&story.program.schema, ids, &numbers),
            deeds: self.deeds.clone(),
            answers: machine.asking.answers.clone(),
            log,
            year: machine.year(),
            day: machine.day_reached(),
            records: machine.records,
            state,
        });
        let saved = fit.and_then(|fit| fit.contents.start);
        let own_start = |(year, end)| {
            let year = saved.map(|start| start.year).or(self.cut.map(|(began, _)| began)).unwrap_or(year);
            Start { year, entries: entries.number(end) }
        };
        let mut contents = Contents {
            release: env!("CARGO_PKG_VERSION").into(),
            limits: limits::changed(story.limits),
            planned,
            first_seed,
            start: saved.filter(|_| self.cut.is_none()).or_else(|| start.map(own_start)),
            forgotten: self.cut.map(|(_, gone)| gone).or(fit.and_then(|fit| fit.contents.forgotten)),
            epochs,
        };
        contents.prune();
        contents
    }
}

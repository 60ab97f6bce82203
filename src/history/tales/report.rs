//! How far the tales of each shape came, which tells an author why one never matches.

use super::sifter::Sifter;
use crate::diagnostic::Span;
use crate::history::History;
use crate::run::Halt;

/// What became of the tales of one shape.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TaleReport {
    /// Its name.
    pub name: String,
    /// The place of that.
    pub span: Span,
    /// In written order. Those that took the first were opened, and those that took the last have ended.
    pub steps: Vec<StepReport>,
}

/// What became of the tales that came to one step.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepReport {
    /// Its `when`.
    pub span: Span,
    /// How many took it.
    pub taken: u64,
    /// Each `unless` before it, with how many that ended.
    pub unless: Vec<(Span, u64)>,
    /// How many ran out of time for it.
    pub expired: u64,
    /// How many still wait for it.
    pub waiting: u64,
}

impl TaleReport {
    /// How many came to their last step.
    pub fn ended(&self) -> u64 {
        self.steps.last().map_or(0, |step| step.taken)
    }

    /// Adds what became of the same shape in another world of the same story.
    pub fn add(&mut self, other: &TaleReport) {
        for (step, other) in self.steps.iter_mut().zip(&other.steps) {
            (step.taken, step.expired) = (step.taken + other.taken, step.expired + other.expired);
            step.waiting += other.waiting;
            step.unless.iter_mut().zip(&other.unless).for_each(|(unless, other)| unless.1 += other.1);
        }
    }
}

pub(super) fn reports(world: &History, sifter: &Sifter) -> Vec<TaleReport> {
    let reports = world.story.0.program.tales.iter().enumerate().map(|(shape, tale)| {
        let steps = tale.steps.iter().zip(sifter.tallies(shape)).map(|(step, (tally, waiting))| StepReport {
            span: step.patterns[0].span,
            taken: tally.met[0],
            unless: step.patterns.iter().map(|it| it.span).zip(tally.met.iter().copied()).skip(1).collect(),
            expired: tally.expired,
            waiting: waiting as u64,
        });
        TaleReport { name: tale.name.clone(), span: tale.span, steps: steps.collect() }
    });
    reports.collect()
}

impl History {
    /// For each of the story's `tale`s, how far those in a kept history came.
    ///
    /// # Errors
    ///
    /// As [`tales`](History::tales).
    pub fn tale_reports(&self) -> Result<Vec<TaleReport>, Halt> {
        Ok(self.matches()?.reports.clone())
    }
}

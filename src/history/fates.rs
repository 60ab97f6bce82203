//! What the fates of a story have done to a world.

use super::History;
use crate::diagnostic::Span;

/// Years, each with how many tries were undone in it.
type Tries = [(i64, u64)];

/// What one fate has done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FateReport {
    /// Its name.
    pub name: String,
    /// The place of the name.
    pub span: Span,
    /// Whether it has come to hold, and so may no longer be broken.
    pub binds: bool,
    /// By the names of the rules.
    pub undid: Vec<Undone>,
}

/// What a fate has done to the firings of one rule, and of the blocks that it schedules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Undone {
    /// The name of the rule.
    pub rule: String,
    /// The cascades that were undone.
    pub tries: u64,
    /// The runs of the event that were given up.
    pub skipped: u64,
    /// How often a block was put off for a year.
    pub put_off: u64,
    /// The host's calls that were refused.
    pub refused: u64,
}

impl History {
    pub(super) fn fate_reports(&self) -> Vec<FateReport> {
        let fates = self.story.0.program.fates.iter().zip(&self.machine.fates);
        let reports = fates.map(|(fate, state)| {
            let undid = state.standing.tolls.iter().map(|(rule, toll)| Undone {
                rule: rule.clone(),
                tries: toll.undone,
                skipped: toll.skipped,
                put_off: toll.put_off,
                refused: toll.refused,
            });
            FateReport { name: fate.name.clone(), span: fate.span, binds: state.standing.binds, undid: undid.collect() }
        });
        reports.collect()
    }

    /// Each fate that undid tries of a rule in some years, by its name and place, with how many in each such year.
    pub(super) fn undone_in(&self, rule: &str, [from, to]: [i64; 2]) -> Vec<(&str, Span, &Tries)> {
        let fates = self.story.0.program.fates.iter().zip(&self.machine.fates);
        let undone = fates.filter_map(|(fate, state)| {
            let years = &state.standing.tolls.get(rule)?.years;
            let years = &years[years.partition_point(|it| it.0 < from)..];
            let years = &years[..years.partition_point(|it| it.0 <= to)];
            (!years.is_empty()).then_some((&*fate.name, fate.span, years))
        });
        undone.collect()
    }
}

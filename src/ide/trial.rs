//! A short run, to show which rules are dead while they are being written.

use std::ops::ControlFlow;

use super::Analysis;
use super::samples::SEED;
use super::symbols::{Item, Kind};
use crate::{Halt, Host, RuleKind, Story, World, WorldOptions};

const YEARS: u64 = 100;
/// A run polls its host every 16,384 steps or sooner, so this is about twenty million steps.
const MAX_POLLS: u32 = 1200;

/// What the rules of a story did in a short run with the default seed.
#[derive(Clone, Debug)]
pub struct Trial {
    rules: Vec<Tally>,
    /// How long it ran, and why no longer.
    length: String,
}

#[derive(Clone, Debug)]
struct Tally {
    name: String,
    kind: Kind,
    runs: u64,
    completed: u64,
    /// The line of the `pick` that last stopped it.
    stopped_at: Option<usize>,
}

struct Budget<'a> {
    polls: u32,
    years: u64,
    stop: &'a dyn Fn() -> bool,
}

impl Host for Budget<'_> {
    fn poll(&mut self, _: u64) -> ControlFlow<()> {
        self.polls += 1;
        if self.polls > MAX_POLLS || (self.stop)() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Analysis {
    /// Runs a story that has no errors for 100 years. It ends sooner after about twenty million steps, at 256 MiB, or
    /// when `stop`, which is asked every few thousand steps, says so.
    pub fn trial(&self, stop: &dyn Fn() -> bool) -> Option<Trial> {
        self.is_sound().then_some(())?;
        let story = self.reload(&self.source, self.small_limits(u64::MAX), Story::load).ok()?;
        let mut world = World::new(&story, SEED, WorldOptions::default());
        let mut budget = Budget { polls: 0, years: 0, stop };
        let mut outcome = world.run(0, &mut budget);
        while outcome.is_ok() && budget.years < YEARS {
            outcome = world.run(1, &mut budget);
            budget.years += u64::from(outcome.is_ok());
        }
        let years = counted(budget.years, "year");
        let length = match outcome {
            Ok(()) => years,
            Err(Halt::Cancelled) => format!("{years}, when the run was cut short"),
            Err(Halt::Fault(fault)) => {
                let place = self.source.place(fault.span);
                let file = place.file.rsplit(['/', '\\']).next().unwrap_or_default();
                format!("{years}, when the run met a fault ({}, {file} line {})", fault.code, place.line)
            }
        };
        let rules = world.report().rules.into_iter().filter_map(|rule| {
            let kind = match rule.kind {
                RuleKind::Event => Kind::Event,
                RuleKind::Trigger => Kind::Trigger,
                RuleKind::Block => return None,
            };
            let in_same_file =
                rule.stopped_at.filter(|at| self.source.file_span(at.start) == self.source.file_span(rule.span.start));
            let stopped_at = in_same_file.map(|at| self.source.line_column(at.start).0);
            Some(Tally { name: rule.name, kind, runs: rule.firings, completed: rule.completed, stopped_at })
        });
        let mut rules: Vec<_> = rules.collect();
        rules.sort_by(|a, b| a.key().cmp(&b.key()));
        Some(Trial { rules, length })
    }
}

impl Tally {
    fn key(&self) -> (&str, bool) {
        (&self.name, self.kind == Kind::Event)
    }
}

impl Trial {
    /// A line on a rule. Rules are found by name, so the item may be from a later state of the story.
    pub fn summary(&self, rule: &Item) -> Option<String> {
        let found = self.rules.binary_search_by(|it| it.key().cmp(&(&rule.name, rule.kind == Kind::Event))).ok()?;
        let (tally, length) = (Some(&self.rules[found]).filter(|it| it.kind == rule.kind)?, &self.length);
        let runs = counted(tally.runs, "time");
        Some(match (tally.runs, tally.completed, tally.stopped_at) {
            (0, ..) => format!("never ran in {length}"),
            (_, 0, Some(line)) => format!("ran {runs} and never completed (it stops at line {line}) in {length}"),
            (_, 0, None) => format!("ran {runs} and never completed in {length}"),
            (_, completed, _) => format!("ran {runs} and completed {completed} in {length}"),
        })
    }
}

fn counted(count: u64, noun: &str) -> String {
    crate::check::counted(usize::try_from(count).unwrap_or(usize::MAX), noun)
}

//! Figures on a run: its size, what each rule did and cost, and what never worked.

use super::{FateReport, History};
use crate::diagnostic::Span;
use crate::program::{self, ExprKind, PropId};
use std::collections::BTreeMap;
use std::time::Duration;

/// The size of a world.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stats {
    /// The number of records.
    pub records: u64,
    /// Runs of events, triggers and schedule blocks.
    pub firings: u64,
    /// Writes that gave a property a new value.
    pub changes: u64,
    /// The name of each type that is no singleton, with its number of entities.
    pub entities: Vec<(String, u64)>,
    /// The memory held.
    pub bytes: u64,
    /// The part of that which is the history.
    pub history_bytes: u64,
}

/// What ran, and what did not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Every event, trigger and schedule block, in written order.
    pub rules: Vec<RuleReport>,
    /// The picks that were tried and never matched, in written order.
    pub picks: Vec<FailingPick>,
    /// The holes that printed `unknown`, each with how often, in written order.
    pub unknowns: Vec<(Span, u64)>,
    /// Every fate, in written order.
    pub fates: Vec<FateReport>,
}

/// What can run as a firing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleKind {
    /// An event.
    Event,
    /// A trigger.
    Trigger,
    /// A schedule block.
    Block,
}

/// What one event, trigger or schedule block did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleReport {
    /// For a block, the name of the rule or function that it is written in.
    pub name: String,
    /// Which of the three it is.
    pub kind: RuleKind,
    /// Its name, or for a block its body.
    pub span: Span,
    /// How often it ran.
    pub firings: u64,
    /// How many of those ended with no stop, or with one after an `else`.
    pub completed: u64,
    /// The `pick`, or the write through `null`, that last stopped it.
    pub stopped_at: Option<Span>,
    /// If the world is profiled.
    pub cost: Option<Cost>,
}

impl RuleReport {
    /// Adds what a twin of the same block did.
    fn take_in(&mut self, twin: &RuleReport) {
        (self.firings, self.completed) = (self.firings + twin.firings, self.completed + twin.completed);
        self.stopped_at = self.stopped_at.or(twin.stopped_at);
        self.cost = self.cost.zip(twin.cost).map(|(a, b)| Cost {
            own: a.own + b.own,
            inclusive: a.inclusive + b.inclusive,
            bytes: a.bytes + b.bytes,
        });
    }
}

/// What a rule cost in all.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cost {
    /// In the rule itself, with its functions and for a trigger its predicate.
    pub own: Duration,
    /// With the events that it called, and the triggers that those set off.
    pub inclusive: Duration,
    /// What it added to the entities, the stored strings and the history, whether or not that is kept.
    pub bytes: u64,
}

/// A `pick` that never matched.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FailingPick {
    /// Its query.
    pub span: Span,
    /// How often it was tried.
    pub tries: u64,
    /// How many of those were looked into, under [`LoadOptions::examine_picks`](crate::LoadOptions::examine_picks).
    pub examined: u64,
    /// In those, the clause that no candidate passed after passing the clauses before it. If there is none, the type
    /// had no entities.
    pub clause: Option<Span>,
}

impl History {
    /// Counts what the world holds.
    pub fn stats(&self) -> Stats {
        let (machine, schema) = (&self.machine, &self.story.0.program.schema);
        let types = schema.types.iter().zip(&machine.store.tables).filter(|(ty, _)| !ty.singleton);
        let props = (0..schema.props.len() as u32).map(PropId).filter(|&prop| !schema.is_clock(prop));
        let ledger = &machine.store.ledger;
        Stats {
            records: machine.records,
            firings: machine.firings(),
            changes: props.map(|prop| machine.store.changes(prop)).sum(),
            entities: types.map(|(ty, table)| (ty.name.clone(), table.count().into())).collect(),
            bytes: machine.bytes(0),
            history_bytes: if ledger.is_kept() { ledger.bytes() } else { 0 },
        }
    }

    /// Tells what each rule has done so far.
    pub fn report(&self) -> Report {
        let (code, coverage) = (&self.story.0.code, &self.machine.coverage);
        let mut rules: Vec<_> = (0..code.units.len()).map(|unit| self.rule_report(unit)).collect();
        rules.sort_by_key(|rule| rule.span.start);
        rules.dedup_by(|twin, block| (twin.span == block.span).then(|| block.take_in(twin)).is_some());
        let unknowns = code.nullable_holes.iter().copied().zip(coverage.unknowns.iter().copied());
        let mut unknowns: Vec<_> = unknowns.filter(|&(_, count)| count > 0).collect();
        unknowns.sort();
        Report { rules, picks: self.failing_picks(), unknowns, fates: self.fate_reports() }
    }

    fn rule_report(&self, unit: usize) -> RuleReport {
        let (program, code, count) = (&self.story.0.program, &self.story.0.code, self.machine.coverage.units[unit]);
        let routine = &program.routines[code.units[unit].routine.index()];
        let (kind, span) = match program.rules.get(unit) {
            Some(rule) if matches!(rule.kind, program::RuleKind::Trigger(_)) => (RuleKind::Trigger, rule.span),
            Some(rule) => (RuleKind::Event, rule.span),
            None => (RuleKind::Block, routine.body.span),
        };
        let cost = self.machine.profile.as_ref().map(|profile| profile.costs[unit]).map(|cost| Cost {
            own: Duration::from_nanos(cost.own),
            inclusive: Duration::from_nanos(cost.inclusive),
            bytes: cost.bytes.max(0) as u64,
        });
        let stopped_at = count.stop.map(|pc| code.places[pc as usize].span);
        RuleReport {
            name: routine.name.clone(),
            kind,
            span,
            firings: count.fired,
            completed: count.completed,
            stopped_at,
            cost,
        }
    }

    fn failing_picks(&self) -> Vec<FailingPick> {
        let mut failing = BTreeMap::new();
        self.story.0.program.for_roots(&mut |root| {
            root.walk(&mut |e| {
                if let ExprKind::Pick(query, _) = &e.kind
                    && let Some(site) = self.story.0.code.picks.get_index_of(&query.span)
                    && let count = self.machine.coverage.picks[site]
                    && count.matched == 0
                    && count.failed > 0
                {
                    let clause = count.reached.map(|clause| query.clauses[clause as usize].span);
                    failing.insert(
                        query.span,
                        FailingPick { span: query.span, tries: count.failed, examined: count.examined, clause },
                    );
                }
            });
        });
        failing.into_values().collect()
    }
}

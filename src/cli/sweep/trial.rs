//! One seed's world, run and measured.

use std::cmp::Ordering;
use std::ops::ControlFlow;
use std::sync::atomic::{self, AtomicBool};

use moirai::{Answer, Diagnostic, Gauge, Halt, Host, Query, Report, Story, TaleReport, Value, World, WorldOptions};

/// When a measure is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    End,
    Lowest,
    Highest,
}

pub(super) struct Measure {
    pub name: String,
    pub reading: Reading,
    pub query: Query,
}

/// What is done with every seed.
pub(super) struct Design {
    pub story: Story,
    pub years: u64,
    pub measures: Vec<Measure>,
    pub conditions: Vec<Query>,
    /// Whether a summary is wanted, for which a trial notes more.
    pub summarised: bool,
}

/// A measure's answer and, for the summary of one that is no number, how it prints.
pub(super) type Measured = (Answer, Option<String>);

pub(super) struct Trial {
    pub seed: u64,
    pub records: u64,
    /// The measures, unless a condition fails.
    pub ending: Result<Option<Vec<Measured>>, Box<Diagnostic>>,
    /// For the summary.
    pub report: Option<Report>,
    pub tales: Vec<TaleReport>,
}

struct Stoppable<'a>(&'a AtomicBool);

impl Host for Stoppable<'_> {
    fn poll(&mut self, _: u64) -> ControlFlow<()> {
        if self.0.load(atomic::Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Design {
    pub(super) fn run(&self, seed: u64, stop: &AtomicBool) -> Trial {
        let (sifts, mut tales) = (self.summarised && self.story.defines_tales(), vec![]);
        let mut world = World::new(&self.story, seed, WorldOptions { keep_history: sifts, ..WorldOptions::default() });
        let ending = self.measure(&mut world, &mut Stoppable(stop)).and_then(|measured| {
            tales = if sifts { world.tale_reports()? } else { vec![] };
            Ok(measured)
        });
        let ending = ending.or_else(|halt| match halt {
            Halt::Fault(fault) => Err(fault),
            Halt::Cancelled => Ok(None),
        });
        Trial { seed, records: world.stats().records, ending, report: self.summarised.then(|| world.report()), tales }
    }

    fn measure(&self, world: &mut World, host: &mut dyn Host) -> Result<Option<Vec<Measured>>, Halt> {
        let extremes = self.follow(world, host)?;
        for condition in &self.conditions {
            if !world.ask(condition, host)?.holds() {
                return Ok(None);
            }
        }
        let measured = self.measures.iter().zip(extremes).map(|(measure, extreme)| {
            // An extreme is missing if its entity never came to be, and asking says so.
            let answer = extreme.map_or_else(|| world.ask(&measure.query, host), Ok)?;
            let printed = (self.summarised && !measure.query.is_numeric()).then(|| world.print(&answer.value()));
            Ok((answer, printed))
        });
        measured.collect::<Result<_, _>>().map(Some)
    }

    /// Runs the world to its end, and gives the extreme of each measure that wants one.
    fn follow(&self, world: &mut World, host: &mut dyn Host) -> Result<Vec<Option<Answer>>, Halt> {
        let mut extremes: Vec<Option<Answer>> = vec![None; self.measures.len()];
        let followed = self.measures.iter().enumerate().filter(|(_, measure)| measure.reading != Reading::End);
        let mut gauges: Vec<_> = followed.map(|(at, measure)| (at, Gauge::new(&measure.query))).collect();
        if gauges.is_empty() {
            return world.run_to_end(self.years, host).map(|()| extremes);
        }
        world.run(0, host)?;
        world.run_until(world.year(), self.years, host)?;
        for passed in 0..=self.years {
            world.run(passed.min(1), host)?;
            for (at, gauge) in &mut gauges {
                let better =
                    if self.measures[*at].reading == Reading::Lowest { Ordering::Less } else { Ordering::Greater };
                if let Some(now) = gauge.read(world, host)?
                    && extremes[*at].as_ref().is_none_or(|best| compare(now.value(), best.value()) == better)
                {
                    extremes[*at] = Some(now);
                }
            }
        }
        Ok(extremes)
    }
}

fn compare(a: Value, b: Value) -> Ordering {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.cmp(&b),
        (a, b) => as_float(&a).total_cmp(&as_float(&b)),
    }
}

/// For the value of a numeric query.
pub(super) fn as_float(value: &Value) -> f64 {
    match *value {
        Value::Number(number) => number as f64,
        Value::Float(number) | Value::Percentage(number) => number,
        _ => unreachable!("the query is numeric"),
    }
}

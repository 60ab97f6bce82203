//! `moirai trace`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::{ArgGroup, Args};
use moirai::trace::{TraceOptions, Traces};
use moirai::{Halt, Host, Record, World, WorldOptions};

use super::failure::{Failure, Outcome};
use super::lines::Lines;
use super::load::LoadArgs;
use super::options::{WorldArgs, count};
use super::why::no_record;

const EXAMPLES: &str = "\
Examples:
  moirai trace tale.moi 120                       The firing that wrote a record
  moirai trace tale.moi --rule harvest --year 40  Each firing of a rule in a year, even if it wrote nothing
  moirai trace world.moisave 120 --cascade        In a save's past, with the triggers that it set off";

#[derive(Args)]
#[command(override_usage = "moirai trace [OPTIONS] <STORY> <RECORD|--rule <NAME> --year <YEAR>>")]
#[command(after_help = EXAMPLES, group(ArgGroup::new("which").required(true).args(["record", "rule"])))]
pub(super) struct Trace {
    /// The story or a save, or - for standard input
    story: PathBuf,
    /// A record's id, as show, why and run --format jsonl give it
    #[arg(value_parser = count, allow_negative_numbers = true)]
    record: Option<u64>,
    /// Trace this event or trigger, and the blocks that it schedules
    #[arg(long, value_name = "NAME", requires = "year")]
    rule: Option<String>,
    /// The year in which to trace that rule
    #[arg(long, value_name = "YEAR", requires = "rule", conflicts_with = "record", allow_negative_numbers = true)]
    year: Option<i64>,
    /// Also trace the triggers that those firings set off
    #[arg(long)]
    cascade: bool,
    /// Also go into functions of one expression, and those that a predicate or a string calls
    #[arg(long)]
    all: bool,
    /// The most turns of one loop to print
    #[arg(long, value_name = "N", default_value = "20", value_parser = count)]
    turns: u64,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    pub(super) load: LoadArgs,
}

/// Ends a run at a record.
struct Until(u64);

impl Host for Until {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        if record.id() < self.0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Trace {
    pub(super) fn execute(&self) -> Outcome {
        let story = self.load.story(&self.story)?;
        let (plan, mut options) = (self.world.plan(story.saved()), TraceOptions::default());
        (options.triggers, options.turns) = (self.cascade, self.turns.try_into().unwrap_or(usize::MAX));
        let mut world =
            World::new(&story, plan.seed, WorldOptions { keep_history: self.record.is_some(), profile: None });
        world.expect_traces();
        let traces = match (self.record, self.rule.as_deref().zip(self.year)) {
            (Some(id), _) => {
                let ran = if world.record(id).is_some() {
                    Ok(())
                } else {
                    world.run_to_end(plan.years, &mut Until(id.max(1)))
                };
                match ran {
                    _ if world.record(id).is_some() => world.trace_record(id, options, &mut ())?,
                    Err(Halt::Fault(fault)) => return Err(Failure::fault(&story, &fault)),
                    Err(Halt::Cancelled) => return Err(Failure::WrongCall("the ids of records start at 1".into())),
                    Ok(()) => return Err(no_record(&world, &id.to_string())),
                }
            }
            (None, Some((rule, year))) => world.trace_rule(rule, year, options, &mut ())?,
            (None, None) => unreachable!("one of the two is required"),
        };
        self.print(&world, &traces)?;
        // The process is about to end, and freeing a large world takes time.
        std::mem::forget(world);
        traces.fault.map_or(Ok(()), |fault| Err(fault.into()))
    }

    fn print(&self, world: &World, traces: &Traces) -> Outcome {
        let mut paragraphs: Vec<_> =
            traces.firings.iter().map(|it| it.tell(world.story().source(), self.all)).collect();
        if traces.is_cut {
            paragraphs.push(vec!["There is more, which is too much to keep.".into()]);
        }
        if let Some((rule, year)) =
            self.rule.as_ref().zip(self.year).filter(|_| paragraphs.is_empty() && traces.fault.is_none())
        {
            let hint = match (traces.last_run, traces.first_year) {
                (Some(last), _) => format!(" It last ran in {last}."),
                (_, Some(first)) if year < first => format!(" The world begins in {first}."),
                (_, Some(first)) if year > first => " Nor has it run before.".into(),
                _ => String::new(),
            };
            paragraphs.push(vec![format!("`{rule}` does not run in {year}.{hint}")]);
        }
        let mut lines = Lines::new();
        for line in paragraphs.join(&String::new()) {
            lines.push(|out| out.extend_from_slice(line.as_bytes()))?;
        }
        lines.flush()
    }
}

//! Options that several commands share.

use std::thread;

use bytesize::ByteSize;
use clap::{Args, value_parser};
use moirai::{Limits, Save};

use super::failure::{Failure, Outcome, reason};

/// The stack that loading needs for one level of nesting, with room to spare in a debug build.
const STACK_PER_LEVEL: usize = 32 << 10;
/// The stack for all else.
const BASE_STACK: usize = 8 << 20;
/// The highest `--max-nesting`, whose stack a system can still be expected to grant.
const MOST_NESTING: i64 = 10_000;

#[derive(Args)]
pub(super) struct WorldArgs {
    /// A 64-bit number or any word. The same seed gives the same world [default: 42, or a save's own]
    #[arg(long, value_parser = seed, allow_negative_numbers = true)]
    seed: Option<(u64, String)>,
    /// How many years to simulate, or to add to a save [default: 100, or 0 for a save]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    years: Option<u64>,
}

/// Which world to make, and how many years it runs: from the start, or from where it was saved.
pub(super) struct Plan {
    pub(super) seed: u64,
    pub(super) years: u64,
}

impl WorldArgs {
    pub(super) fn plan(&self, save: Option<&Save>) -> Plan {
        let seed = self.seed.as_ref().map(|&(seed, _)| seed).or(save.map(Save::seed)).unwrap_or(42);
        Plan { seed, years: self.years.unwrap_or(if save.is_some() { 0 } else { 100 }) }
    }

    /// A word stays the word that it was.
    pub(super) fn seed_as_written(&self, plan: &Plan) -> String {
        self.seed.as_ref().map_or_else(|| plan.seed.to_string(), |(_, text)| text.clone())
    }
}

fn seed(text: &str) -> Result<(u64, String), &'static str> {
    moirai::seed(text).map(|seed| (seed, text.trim().into())).ok_or("a seed is a number or a word")
}

pub(super) fn count(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "write a whole number, 0 or more, in digits alone")
}

/// Reads `name=value`.
pub(super) fn assignment(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => Ok((name.trim().into(), value.into())),
        _ => Err("write a name, `=` and a value"),
    }
}

fn size(text: &str) -> Result<ByteSize, &'static str> {
    text.parse().map_err(|_| "write a size such as 4GiB, 500MB or 65536")
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitArgs {
    /// The memory of a world
    #[arg(long, value_name = "SIZE", value_parser = size, default_value_t = ByteSize(Limits::default().memory_bytes))]
    max_memory: ByteSize,
    /// The steps in one year
    #[arg(long, value_name = "N", default_value_t = Limits::default().steps)]
    max_steps: u64,
    /// How deep calls and tables may nest
    #[arg(long, value_name = "N", default_value_t = Limits::default().call_depth)]
    max_call_depth: usize,
    /// How many triggers may lead to one another
    #[arg(long, value_name = "N", default_value_t = Limits::default().cascade_depth)]
    max_cascade_depth: u32,
    /// The length of one text
    #[arg(long, value_name = "SIZE", value_parser = size)]
    #[arg(default_value_t = ByteSize(Limits::default().text_bytes as u64))]
    max_text: ByteSize,
    #[command(flatten)]
    pub(super) source: SourceLimits,
}

// The limits on reading a story, which matter even to a command that never runs it.
#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub(super) struct SourceLimits {
    #[command(flatten)]
    size: SourceSize,
    /// How deep brackets, blocks and strings may nest
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_NESTING))]
    #[arg(default_value_t = Limits::default().nesting as u32)]
    max_nesting: u32,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub(super) struct SourceSize {
    /// The size of the input
    #[arg(long, value_name = "SIZE", value_parser = size)]
    #[arg(default_value_t = ByteSize(Limits::default().source_bytes as u64))]
    max_source: ByteSize,
}

impl SourceSize {
    pub(super) fn get(&self) -> usize {
        narrow(self.max_source)
    }
}

fn narrow(size: ByteSize) -> usize {
    size.0.try_into().unwrap_or(usize::MAX)
}

impl LimitArgs {
    pub(super) fn get(&self) -> Limits {
        let mut limits = self.source.get();
        limits.memory_bytes = self.max_memory.0;
        limits.steps = self.max_steps;
        limits.call_depth = self.max_call_depth;
        limits.cascade_depth = self.max_cascade_depth;
        limits.text_bytes = narrow(self.max_text);
        limits
    }
}

impl SourceLimits {
    pub(super) fn get(&self) -> Limits {
        let mut limits = Limits::default();
        limits.source_bytes = self.size.get();
        limits.nesting = self.max_nesting as usize;
        limits
    }

    /// The stack of a thread that walks a story.
    pub(super) fn stack_bytes(&self) -> usize {
        BASE_STACK + self.max_nesting as usize * STACK_PER_LEVEL
    }

    /// Does the work on a stack that suits the limit on nesting. Only a raised limit costs a thread.
    pub(super) fn with_stack(&self, work: impl FnOnce() -> Outcome + Send) -> Outcome {
        let nesting = self.max_nesting as usize;
        if nesting <= Limits::default().nesting {
            return work();
        }
        let builder = thread::Builder::new().stack_size(self.stack_bytes());
        thread::scope(|scope| match builder.spawn_scoped(scope, work) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => Err(Failure::Error(format!("no stack for --max-nesting {nesting}: {}", reason(&error)))),
        })
    }
}

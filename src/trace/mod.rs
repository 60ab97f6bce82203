//! Seeing inside a rule. A world is repeatable, so any firing can be run again and watched.
//!
//! ```
//! use moirai::trace::TraceOptions;
//! use moirai::{LoadOptions, Source, Story, World, WorldOptions};
//!
//! let text = "@frequency(1, EveryXYear, 1)\nevent leap {\nif #Time.year % 4 = 0 { record('A leap year') }\n}";
//! let story = Story::load(Source::new("leap.moi", text), &LoadOptions::default())?;
//! let world = World::new(&story, 42, WorldOptions::default());
//! let traces = world.trace_rule("leap", 7, TraceOptions::default(), &mut ())?;
//! assert_eq!(traces.firings[0].lines[0].findings(), "#Time.year = 7 → false");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod causes;
mod debugger;
mod finding;
mod notes;
mod stack;
mod stop;
mod telling;
mod tracer;

pub use debugger::{Breakpoint, Go, Pilot, Reason, debug, statement_at};
pub use stop::{Folded, Item, StackFrame, Stop};

use crate::diagnostic::{LoadError, Span};
use crate::history::{Cell, RuleKind};
use crate::program::{PropId, TypeId};
use crate::world::table::Row;

/// How much to trace.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TraceOptions {
    /// The most turns of one loop to keep, besides any that made the record asked about or ended the loop.
    pub turns: usize,
    /// Also traces the events that a firing calls.
    pub calls: bool,
    /// Also traces the triggers that it sets off.
    pub triggers: bool,
    /// Counts the candidates that each clause of a query leaves, which takes a scan for each query.
    pub counts: bool,
}

impl Default for TraceOptions {
    fn default() -> TraceOptions {
        TraceOptions { turns: 20, calls: true, triggers: false, counts: true }
    }
}

/// Some firings, as they were watched.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Traces {
    /// In the order of their beginning.
    pub firings: Vec<Trace>,
    /// Whether there was too much to keep, and the rest is left out.
    pub is_cut: bool,
    /// The fault that ended the run before the year was over.
    pub fault: Option<Box<LoadError>>,
    /// For a rule in a year: the last year before that in which it ran. A save is searched back to where it was last resumed.
    pub last_run: Option<i64>,
    /// For a rule in a year: the year of the start, if that was run again.
    pub first_year: Option<i64>,
}

/// One firing. Its places are in the source of the story that the world has now, which holds its earlier stories too.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// Its id in the history, if it was asked for by that.
    pub id: Option<u32>,
    /// The year in which it ended.
    pub year: i64,
    /// Its event or trigger, or for a schedule block the one that scheduled it.
    pub rule: String,
    /// Which of the three it is.
    pub kind: RuleKind,
    /// The rule's name, or a block's body.
    pub span: Span,
    /// The rule that called it or set it off.
    pub cause: Option<String>,
    /// What it began with.
    pub arguments: Vec<Shown>,
    /// What it did, in order.
    pub lines: Vec<Line>,
    /// The triggers that it set off, each with how often.
    pub set_off: Vec<(String, usize)>,
    /// How it ended.
    pub ending: Ending,
    /// Whether all that it did was taken back, by a fate or after a fault.
    pub is_undone: bool,
    /// A trigger's or a block's entity.
    entity: Row,
}

/// How a firing ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// It came to its end, or to a `return`.
    Completed,
    /// A `pick` found nothing, or it wrote through `null`.
    Stopped,
    /// The trigger saw a change, and its predicate did not hold.
    Refused,
    /// With the message of the fault, which may lie in an event that it called.
    Faulted(String),
}

/// One step of a firing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// What kind of step it is.
    pub kind: LineKind,
    /// Where it is written.
    pub span: Span,
    /// How many lines it lies within: statements, turns and calls.
    pub depth: usize,
    /// Its text on one line, without its block.
    pub code: String,
    /// The values of its parts, as they were evaluated.
    pub values: Vec<Shown>,
    /// What came of it, in words.
    pub outcomes: Vec<String>,
    deeds: Vec<Did>,
    /// Whether what it reads decides what runs, or about whom.
    decides: bool,
    /// Whether it is a call for a hole in a string.
    in_prose: bool,
}

/// What a line stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// A statement, or an `else if`.
    Statement,
    /// A clause of a predicate, or the value after `by` or `weighted`.
    Clause,
    /// A turn of a loop.
    Turn,
    /// A call of a function. Its values are the arguments.
    Call,
}

/// An expression with its value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shown {
    /// As it is written.
    pub code: String,
    /// Text is in quotes, and an entity has its id.
    pub value: String,
    /// For a property, from [`World::trace_steps`](crate::World::trace_steps): the id of the change that had last set it.
    pub change: Option<u32>,
    /// Whether it was read for a hole in a string.
    pub in_prose: bool,
    /// These two are in the ids of the present story. A read is only of what was there before the firing.
    read: Option<Cell>,
    entity: Option<(TypeId, Row)>,
}

/// Something by which a line can be found from the history.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Did {
    Recorded(u64),
    Wrote(PropId, Row),
    Created(TypeId, Row),
    /// The firing with that number in the cascade.
    Called(usize),
    /// For that entity. To look for 0 is to look for any.
    Scheduled(Row),
}

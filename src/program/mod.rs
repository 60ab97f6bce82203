//! The typed program: what the checker makes of a story, with no name left to look up.

mod asked;
mod calendar;
mod data;
mod dates;
mod effects;
mod expr;
mod fates;
mod geography;
mod schema;
mod secrecy;
mod tales;
pub(crate) mod value;
mod walk;
mod watched;

pub(crate) use asked::*;
pub(crate) use calendar::*;
pub(crate) use data::{Data, DataRow, IMPORT_RULE};
pub(crate) use dates::Date;
pub(crate) use effects::{Bodies, Body, Deeds, Effects, Read, Reads};
pub(crate) use expr::*;
pub(crate) use fates::Fate;
pub(crate) use geography::*;
pub(crate) use schema::*;
pub(crate) use secrecy::{PUBLIC, SECRET, Secrecy, Stance};
pub(crate) use tales::*;
pub(crate) use watched::{find_watched, watched_by};

use crate::diagnostic::Span;
use crate::edition::Edition;
use crate::maps::Map;
use crate::words::{Grammar, HoleId};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),+ $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub u32);

        impl $name {
            pub(crate) fn index(self) -> usize {
                self.0 as usize
            }
        }
    )+};
}

ids! {
    /// An entity type or singleton, in [`Schema::types`].
    TypeId,
    /// In [`Schema::enums`].
    EnumId,
    /// In [`Schema::props`]. A property belongs to one type.
    PropId,
    /// In [`Program::rules`].
    RuleId,
    /// In [`Program::routines`].
    RoutineId,
    /// In [`Program::contexts`].
    ContextId,
    /// A variable or a temporary, in [`Routine::locals`].
    Local,
}

/// A story that has passed every check.
pub(crate) struct Program {
    pub edition: Edition,
    pub schema: Schema,
    /// Events and triggers, in written order.
    pub rules: Vec<Rule>,
    /// As written, and then their [twins](secrecy). So too the contexts.
    pub routines: Vec<Routine>,
    pub contexts: Vec<Context>,
    /// Every table, and every enum that a string draws from.
    pub grammar: Grammar,
    /// One for each pool of the grammar.
    pub tables: Vec<Table>,
    pub displays: Vec<Display>,
    pub blurbs: Vec<Blurb>,
    pub data: Data,
    /// By year, and then in written order.
    pub dates: Vec<Date>,
    pub fates: Vec<Fate>,
    pub tales: Vec<Tale>,
    pub dating: Dating,
    /// By the body of each schedule block, the names of the variables that it copies.
    pub captured: Map<Span, Vec<String>>,
    /// What the author wrote at each place where a watcher may stop.
    pub written: Map<Span, Written>,
    pub effects: Effects,
    pub secrecy: Secrecy,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Written {
    Statement,
    /// These two are the condition.
    If,
    ElseIf,
}

pub(crate) struct Table {
    pub name: String,
    /// The names that `@was` gives it.
    pub was: Vec<String>,
    /// The name that its luck comes from, which a rename leaves as it is.
    pub luck: String,
    pub span: Span,
    /// For a table of other values than strings, the bits of each entry as given. Its pool holds them as printed.
    pub values: Vec<u64>,
}

#[derive(Clone)]
pub(crate) struct Rule {
    pub name: String,
    /// The names that `@was` gives it.
    pub was: Vec<String>,
    /// The name that its luck comes from, which a rename leaves as it is.
    pub luck: String,
    pub doc: Option<String>,
    /// The place of the name.
    pub span: Span,
    pub tags: Vec<String>,
    /// The names of an event's parameters.
    pub parameters: Vec<String>,
    pub routine: RoutineId,
    pub kind: RuleKind,
}

#[derive(Clone)]
pub(crate) enum RuleKind {
    Event { start: bool, frequency: Option<Frequency> },
    Trigger(Trigger),
}

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Frequency {
    /// `PerXYear` or `PerXDay`: a Poisson draw each year. The mean is finite and not negative.
    Mean(f64),
    /// `EveryXYear`. `years` is at least 1.
    Exact { runs: u64, years: u64 },
    /// `EveryXDay`. `days` is at least 1, as is `in_year`: the days of a year that count.
    Daily { runs: u64, days: u64, in_year: u64 },
}

/// Its routine takes the entity, then the old value of each of `olds`.
#[derive(Clone)]
pub(crate) struct Trigger {
    /// Its `when`.
    pub span: Span,
    pub ty: TypeId,
    /// `when created`, as against a change.
    pub created: bool,
    /// The properties that the predicate reads from the changed entity. If there are none, any change counts.
    pub watched: Vec<PropId>,
    /// The properties read as `$old.p` anywhere in the trigger.
    pub olds: Vec<PropId>,
    /// Pure `bool`s over the routine's locals, which must all hold.
    pub clauses: Vec<Expr>,
}

/// The body of a rule, function, method or schedule block.
pub(crate) struct Routine {
    /// As a fault's trace shows it, such as `age`. A schedule block has the name of what it is written in.
    pub name: String,
    /// The first `params` locals are the arguments.
    pub params: u32,
    /// Each local is bound at one place, so a shadowing variable is a new local.
    pub locals: Vec<Type>,
    /// By local: its variable with the `$`, or nothing. Those at the end may be left out.
    pub names: Vec<String>,
    /// Has the type `result`, unless it never ends but by `Return` or `Stop`.
    pub body: Expr,
    pub result: Type,
}

/// The guards and expression holes that a table can reach, typed for the variables at some places of drawing.
pub(crate) struct Context {
    /// The first `params` locals are those variables.
    pub params: u32,
    pub locals: Vec<Type>,
    /// A guard is a `bool`, a modifier's count a `float`, and any other hole an [`ExprKind::Text`].
    pub holes: Vec<(HoleId, Expr)>,
}

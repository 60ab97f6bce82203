//! Moirai generates world histories from `.moi` stories.
//!
//! ```
//! use moirai::{LoadOptions, Source, Story, World, WorldOptions};
//!
//! let text = "
//!     entity Town { prop size: number }
//!     @frequency(1, EveryXYear, 1)
//!     event founding {
//!         create Town $t
//!         record('{$t} is founded')
//!     }";
//! let story = Story::load(Source::new("towns.moi", text), &LoadOptions::default())?;
//! let mut world = World::new(&story, 42, WorldOptions { keep_history: true, ..WorldOptions::default() });
//! world.run(2, &mut ())?;
//! let chronicle: Vec<_> = world.records().map(|record| record.to_string()).collect();
//! assert_eq!(chronicle, ["1: Town 1 is founded", "2: Town 2 is founded"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Host`] hears of records as they are made. The generator behind tables can be used alone: see [`words`].

pub mod api;
mod atlas;
mod chart;
mod check;
mod compile;
mod diagnostic;
mod edition;
pub mod export;
mod format;
mod handles;
mod history;
pub mod ide;
mod land;
mod limits;
mod lines;
mod live;
mod load;
mod maps;
mod plan;
mod program;
mod run;
mod save;
mod sheet;
mod source;
mod story;
mod syntax;
pub mod trace;
mod tracery;
pub mod words;
mod world;

pub use diagnostic::{Diagnostic, Fix, LoadError, Located, Place, Related, Severity, Span};
pub use format::format;
pub use handles::{Entity, EntityType, EnumType, Link, Property, Record, Roles, Value, ValueType};
pub use history::{Act, Deed, Explanation, Gap, Reading, Step, Subject};
pub use history::{Answer, Blurb, ByYear, Call, DisplayList, Displays, Gauge};
pub use history::{Cause, Cost, Entry, FailingPick, History, Report, Roster, RuleKind, RuleReport, Stats};
pub use history::{Census, Changesets, Effect, FamilyTree, FateReport, FiringSearch, RecordSearch, Undone};
pub use history::{Change, Chapter, Edit, Firing, Life, Partnership, Relative, Sibling, Today};
pub use history::{StepReport, Tale, TaleReport, TaleSearch, TaleTurn, TaleWatcher};
pub use limits::Limits;
pub use lines::one_line;
pub use live::{Amendment, DrawOptions, Draws, World, WorldOptions};
pub use live::{Batch, Cancel, Gathered, GatheredLink, News, Watcher, quote, seed};
pub use live::{Called, PreparedCall, PreparedDraw, PreparedQuery};
pub use load::Loader;
pub use plan::QueryPlan;
pub use run::{Halt, Host};
pub use save::{Adjustment, Save, SaveError};
pub use source::Source;
pub use story::{LoadOptions, Param, Query, Story};

/// What the `moirai` command shares with the library. It is no part of the API, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::diagnostic::DIAGNOSTIC_CODES;
    pub use crate::format::format_nested;
    pub use crate::lines::{excerpt, line_starts, suspects};
    pub use crate::tracery::{ImportError, ImportProblem, Imported, import_tracery};
}

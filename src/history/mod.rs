//! Reading a world: its entities, records and past, with their lives, families and causes.

mod bearers;
mod blurbs;
mod calls;
mod catalogue;
mod census;
mod changes;
mod chronicle;
mod days;
mod displays;
mod entity;
mod entries;
mod family;
mod fates;
mod firing;
mod groups;
mod growing;
mod index;
mod life;
mod listing;
mod moments;
mod namesakes;
mod needle;
mod partners;
mod past;
mod query;
mod report;
mod roster;
mod search;
mod statistics;
mod tales;
mod tally;
mod tracks;
mod tree;
mod why;
mod wording;

pub use blurbs::Blurb;
pub use calls::Call;
pub use census::Census;
pub use changes::{Change, Edit};
pub use chronicle::Chapter;
pub use days::Today;
pub use displays::{DisplayList, Displays};
pub use entries::{Cause, Entry};
pub use family::{Relative, Sibling};
pub use fates::{FateReport, Undone};
pub use firing::Firing;
pub(crate) use index::Position;
pub use life::Life;
pub(crate) use moments::Moment;
pub(crate) use namesakes::Alias;
pub use partners::Partnership;
pub(crate) use past::check_year;
pub use query::Answer;
pub use report::{Cost, FailingPick, Report, RuleKind, RuleReport, Stats};
pub use roster::Roster;
pub use search::{FiringSearch, RecordSearch};
pub use statistics::{ByYear, Gauge};
pub use tales::{StepReport, Tale, TaleReport, TaleSearch, TaleTurn, TaleWatcher};
pub use tree::FamilyTree;
pub use why::{Act, Changesets, Deed, Effect, Explanation, Gap, Reading, Step, Subject};
pub(crate) use why::{Cell, Lead, Writes};

pub(crate) use crate::handles::{Entity, EntityType, Link, Property, Record, Value, ValueType};
use crate::run::Machine;
use crate::story::Story;
use crate::world::ledger::Offset;

/// All that can be read of a world at one moment. A [`World`](crate::World) has these methods too.
pub struct History {
    pub(crate) story: Story,
    pub(crate) machine: Box<Machine>,
    /// The year and the end of the ledger when the start had run.
    pub(crate) start: Option<(i64, Offset)>,
    pub(crate) calls: Vec<Call>,
    /// Whether it is a year that its world has left behind.
    is_past: bool,
    /// Whatever adds to the ledger must [`age`](index::Index::age) it.
    pub(crate) index: index::Index,
}

impl History {
    pub(crate) fn new(story: &Story, machine: Machine) -> History {
        History {
            story: story.clone(),
            machine: Box::new(machine),
            start: None,
            calls: vec![],
            is_past: false,
            index: Default::default(),
        }
    }

    /// The story that it runs, or last ran.
    pub fn story(&self) -> &Story {
        &self.story
    }

    /// The year on the story's clock.
    pub fn year(&self) -> i64 {
        self.machine.year()
    }
}

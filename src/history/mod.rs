//! A world as a host sees it: running it, and reading its entities, records and past.

mod calls;
mod catalogue;
mod census;
mod changes;
mod chronicle;
mod contents;
mod displays;
mod entity;
mod entries;
mod family;
mod firing;
mod groups;
mod index;
mod life;
mod listing;
mod namesakes;
mod needle;
mod partners;
mod past;
mod query;
mod record;
mod report;
mod roster;
mod schema;
mod search;
mod statistics;
mod tally;
mod tracks;
mod tree;
mod why;
mod wording;

pub use calls::Call;
pub use census::Census;
pub use changes::{Change, Edit};
pub use chronicle::Chapter;
pub use contents::Param;
pub use displays::{DisplayList, Displays};
pub use entity::{Entity, Value};
pub use entries::{Cause, Entry};
pub use family::{Relative, Sibling};
pub use firing::Firing;
pub(crate) use index::Position;
pub use life::Life;
pub(crate) use namesakes::Alias;
pub use partners::Partnership;
pub use query::Answer;
pub use record::{Link, Record};
pub use report::{Cost, FailingPick, Report, RuleKind, RuleReport, Stats};
pub use roster::Roster;
pub use schema::{EntityType, EnumType, Property, Roles, ValueType};
pub use search::{FiringSearch, RecordSearch};
pub use statistics::{ByYear, Gauge};
pub use tree::FamilyTree;
pub use why::{Act, Changesets, Deed, Effect, Explanation, Gap, Step, Subject};

use crate::run::{Halt, Host, Machine};
use crate::save::Journal;
use crate::story::Story;
use crate::world::ledger::Offset;

/// How to make a world.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldOptions {
    /// Keeps every firing, change and record, for [`World::history`]. Without it, memory follows the entities alone,
    /// unless a call or a prepared query knows an entity only by name.
    pub keep_history: bool,
    /// A clock in nanoseconds, with which [`World::report`] tells what each rule costs.
    pub profile: Option<fn() -> u64>,
}

/// One history of a story.
pub struct World {
    pub(crate) story: Story,
    pub(crate) machine: Box<Machine>,
    halt: Option<Halt>,
    /// The year and the end of the ledger when the start had run.
    start: Option<(i64, Offset)>,
    calls: calls::Calls,
    pub(crate) journal: Journal,
    pub(crate) draws: crate::live::Checked,
    /// Whatever changes the machine must empty it.
    index: index::Index,
}

impl World {
    /// A world in which nothing has run yet.
    pub fn new(story: &Story, seed: u64, options: WorldOptions) -> World {
        let keep_history = options.keep_history || story.1.has_names;
        let machine = Machine::new(&story.0, seed, keep_history, options.profile);
        World { journal: Journal::new(story, seed), ..World::with_machine(story, machine) }
    }

    fn with_machine(story: &Story, machine: Machine) -> World {
        let (calls, journal, draws, index) = Default::default();
        World {
            story: story.clone(),
            machine: Box::new(machine),
            halt: None,
            start: None,
            calls,
            journal,
            draws,
            index,
        }
    }

    /// Runs the start if it has not run yet, and then that many years.
    ///
    /// # Errors
    ///
    /// After a fault, or if the host cancels, the world holds all that happened until then. It can still be read, and
    /// running it again gives the same error.
    pub fn run(&mut self, years: u64, host: &mut dyn Host) -> Result<(), Halt> {
        if self.halt.is_none() {
            self.index = index::Index::default();
            self.halt = self.advance(years, host).err();
        }
        self.halt.clone().map_or(Ok(()), Err)
    }

    fn advance(&mut self, mut years: u64, host: &mut dyn Host) -> Result<(), Halt> {
        self.machine.begin_run();
        if self.start.is_none() {
            self.pass(0, host)?;
            self.start = Some((self.year(), self.machine.store.ledger.end()));
        }
        loop {
            let replayed = self.replay_deeds(host)?.unwrap_or(u64::MAX);
            let stretch = years.min(replayed).min(self.make_planned_calls(host)?);
            if stretch == 0 {
                return Ok(());
            }
            self.pass(stretch, host)?;
            years -= stretch;
        }
    }

    fn pass(&mut self, years: u64, host: &mut dyn Host) -> Result<(), Halt> {
        self.hashing(host, |world, host| world.machine.run(&world.story.0, years, host))
    }

    /// Whether a fault or the host has stopped it for good.
    pub fn is_halted(&self) -> bool {
        self.halt.is_some()
    }

    pub(crate) fn has_started(&self) -> bool {
        self.start.is_some()
    }

    /// The seed that it was made with.
    pub fn seed(&self) -> u64 {
        self.journal.seed
    }

    /// The story that it runs.
    pub fn story(&self) -> &Story {
        &self.story
    }

    /// The year on the story's clock.
    pub fn year(&self) -> i64 {
        self.machine.year()
    }
}

//! A world as a host sees it: running it, and reading its entities, records and past.

mod changes;
mod chronicle;
mod entity;
mod entries;
mod family;
mod firing;
mod groups;
mod index;
mod life;
mod partners;
mod record;
mod report;
mod schema;

pub use changes::{Change, Edit};
pub use chronicle::Chapter;
pub use entity::{Entity, Value};
pub use entries::{Cause, Entry};
pub use family::{Relative, Sibling};
pub use firing::Firing;
pub use life::Life;
pub use partners::Partnership;
pub use record::{Link, Record};
pub use report::{Cost, FailingPick, Report, RuleKind, RuleReport, Stats};
pub use schema::{EntityType, EnumType, Property, Roles, ValueType};

use crate::run::{Halt, Host, Machine};
use crate::story::Story;

/// How to make a world.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldOptions {
    /// Keeps every firing, change and record, for [`World::history`]. Without it, memory follows the entities alone.
    pub keep_history: bool,
    /// A clock in nanoseconds, with which [`World::report`] tells what each rule costs.
    pub profile: Option<fn() -> u64>,
}

/// One history of a story.
pub struct World {
    pub(crate) story: Story,
    pub(crate) machine: Box<Machine>,
    halt: Option<Halt>,
    /// Whatever changes the machine must empty it.
    index: index::Index,
}

impl World {
    /// A world in which nothing has run yet.
    pub fn new(story: &Story, seed: u64, options: WorldOptions) -> World {
        let machine = Box::new(Machine::new(&story.0, seed, options.keep_history, options.profile));
        World { story: story.clone(), machine, halt: None, index: index::Index::default() }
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
            self.halt = self.machine.run(&self.story.0, years, host).err();
        }
        self.halt.clone().map_or(Ok(()), Err)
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

//! When an entity came to be, was born and died.

use super::{Entity, History};
use crate::program::{PropId, TypeId};
use crate::world::ledger::Offset;
use crate::world::table::Row;
use std::fmt;

/// The years of an entity. Those that no property holds are known only if the history is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Life {
    /// The year of its `create`. A singleton may have none.
    pub created: Option<i64>,
    /// Its `@born` property, or the year of its creation if the type has none or nothing ever wrote one.
    pub born: Option<i64>,
    /// If it is not alive: its `@died` property unless that is 0, or else the year in which it last stopped being alive.
    pub died: Option<i64>,
    /// Whether it lives, if its type can be alive.
    pub alive: Option<bool>,
}

/// The years that tell namesakes apart: `born 712, died 760`, or `created 700`.
impl fmt::Display for Life {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.born {
            Some(year) if self.alive.is_some() || self.born != self.created => write!(f, "born {year}")?,
            Some(year) => write!(f, "created {year}")?,
            None => f.write_str("no year is known")?,
        }
        self.died.map_or(Ok(()), |year| write!(f, ", died {year}"))
    }
}

impl History {
    /// The years of an entity's life.
    pub fn life(&self, entity: &Entity) -> Life {
        if self.holds(entity) { self.life_of(entity.ty, entity.row) } else { Life::default() }
    }

    pub(super) fn life_of(&self, ty: TypeId, row: Row) -> Life {
        let (roles, dates) = (self.story.0.program.schema.types[ty.index()].roles, self.dates(ty, row));
        let read = |prop: PropId| self.bits(row, prop) as i64;
        let year_of = |offset: Offset| Some(self.entry(offset).filter(|_| offset != 0)?.0.year);
        let death = roles.died.map(read).filter(|&year| year != 0);
        let alive = match (roles.alive, roles.dead) {
            (None, None) => roles.died.map(|_| death.is_none_or(|year| year > self.year())),
            (alive, dead) => Some(alive.is_none_or(|prop| read(prop) != 0) && dead.is_none_or(|prop| read(prop) == 0)),
        };
        let created = year_of(dates.created);
        Life {
            created,
            born: roles.born.filter(|&prop| self.machine.store.changes(prop) > 0).map(read).or(created),
            died: if alive == Some(false) { death.or_else(|| year_of(dates.turned)) } else { None },
            alive,
        }
    }
}

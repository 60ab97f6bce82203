//! What has been done to an entity's properties.

use super::groups::Pairs;
use super::growing::Mark;
use super::{Entity, History, Position, Property, Value};
use crate::program::{PropId, TypeId};
use crate::world::ledger::{Offset, Packing, Raw};
use crate::world::table::Row;
use std::collections::BTreeMap;

/// A write that gave a property a new value, or changed the members of a set.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change<'a> {
    /// The id of its entry in [`History::history`].
    pub id: u32,
    /// The year in which it was made.
    pub year: i64,
    /// The id of the firing that made it.
    pub firing: u32,
    /// Whose property it is.
    pub entity: Entity,
    /// The property.
    pub property: Property<'a>,
    /// What it did.
    pub edit: Edit<'a>,
}

/// What a change did.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit<'a> {
    /// The property got a new value.
    Set {
        /// The value before.
        old: Value<'a>,
        /// The value after.
        new: Value<'a>,
    },
    /// The set gained this member.
    Added(Value<'a>),
    /// The set lost this member.
    Removed(Value<'a>),
}

/// The property, the row and the packed value of an entry that is a change.
#[inline(always)]
pub(super) fn written(entry: &Raw) -> Option<(PropId, Row, u64)> {
    match *entry {
        Raw::Changed(prop, row, value) | Raw::Added(prop, row, value) | Raw::Removed(prop, row, value) => {
            Some((prop, row, value))
        }
        _ => None,
    }
}

/// The offsets of each entity's changes.
struct Changes;

impl Pairs for Changes {
    fn for_each(world: &History, from: Mark, mut visit: impl FnMut(TypeId, Row, u32)) {
        let owners: Vec<_> = world.story.0.program.schema.props.iter().map(|prop| prop.owner).collect();
        for (offset, entry) in world.ledger().entries_from(from.offset) {
            if let Some((prop, row, _)) = written(&entry) {
                visit(owners[prop.index()], row, offset);
            }
        }
    }
}

impl History {
    pub(super) fn change_offsets(&self, entity: &Entity) -> Vec<Offset> {
        if self.holds(entity) { self.index.changes.of::<Changes>(self, entity.ty, entity.row) } else { vec![] }
    }

    /// The changes to an entity, in order, if the history is kept.
    pub fn changes_of(&self, entity: &Entity) -> impl Iterator<Item = Change<'_>> + use<'_> {
        let mut values = BTreeMap::new();
        self.entries_at(self.change_offsets(entity)).filter_map(move |(position, entry)| {
            let (prop, _, value) = written(&entry)?;
            self.change_at(position, &entry, values.insert(prop, value).unwrap_or(0))
        })
    }

    /// The change at an offset, given the packed value that the one before it left.
    pub(super) fn change(&self, offset: Offset, old: u64) -> Option<Change<'_>> {
        let (position, entry) = self.entry(offset)?;
        self.change_at(position, &entry, old)
    }

    pub(crate) fn change_at(&self, position: Position, entry: &Raw, old: u64) -> Option<Change<'_>> {
        let ((prop, row, value), story) = (written(entry)?, &*self.story.0);
        let declared = &story.program.schema.props[prop.index()];
        let [old, new] = [old, value].map(|packed| self.value(prop, Packing::of(declared.ty).unpack(packed)));
        Some(Change {
            id: position.offset,
            year: position.year,
            firing: position.firing,
            entity: Entity::new(story, declared.owner, row),
            property: Property { story, id: prop },
            edit: match entry {
                Raw::Added(..) => Edit::Added(new),
                Raw::Removed(..) => Edit::Removed(new),
                _ => Edit::Set { old, new },
            },
        })
    }
}

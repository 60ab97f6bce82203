//! What a firing did itself.

use super::trace::{Tracer, own_entries};
use crate::history::{Change, Entity, History, Record};
use crate::world::ledger::Raw;
use std::ops::Range;

/// One thing that a firing did.
#[derive(Clone, Debug)]
pub enum Effect<'a> {
    /// It created this entity.
    Created(Entity),
    /// It changed a property.
    Changed(Change<'a>),
    /// It made a record.
    Recorded(Record<'a>),
}

/// Reads the effects of firings. It remembers the entities that it has looked up, so use one for many firings.
pub struct Changesets<'a> {
    world: &'a History,
    tracer: Tracer<'a>,
}

impl History {
    /// A reader of what firings did, if the history is kept.
    pub fn changesets(&self) -> Changesets<'_> {
        Changesets { world: self, tracer: Tracer::new(self, vec![]) }
    }
}

impl<'a> Changesets<'a> {
    /// A part of the effects of the firing with this id, in order, and how many there are in all. Those of the events
    /// that it called are theirs.
    pub fn effects(&mut self, firing: u32, part: Range<usize>) -> (Vec<Effect<'a>>, usize) {
        let (world, mut effects, mut total) = (self.world, vec![], 0);
        let entries = own_entries(world, firing, firing);
        for (at, entry) in entries.filter(|(_, it)| !matches!(it, Raw::Year(_) | Raw::Firing { .. } | Raw::Resume(_))) {
            if part.contains(&total) {
                effects.extend(match entry {
                    Raw::Created(ty, row, _) => Some(Effect::Created(Entity::new(&world.story.0, ty, row))),
                    Raw::Record { .. } => world.as_record(at, &entry).map(Effect::Recorded),
                    _ => self.tracer.change(at.offset, at.offset).map(Effect::Changed),
                });
            }
            total += 1;
        }
        (effects, total)
    }
}

//! Who has been given each name, in a kept history.

use super::{Entity, History};
use crate::program::TypeId;
use crate::world::ledger::{Offset, Raw};
use crate::world::table::Row;
use crate::world::texts::TextId;

#[derive(Default)]
pub(super) struct Bearers {
    read: Offset,
    /// By string: the last naming that gave it, counted from 1.
    last: Vec<u32>,
    /// Each with the one before it that gave the same name.
    namings: Vec<(TypeId, Row, u32)>,
}

impl Bearers {
    fn catch_up(mut self, world: &History) -> Bearers {
        let schema = &world.story.0.program.schema;
        self.last.resize(world.machine.store.texts.id_count(), 0);
        for (_, entry) in world.ledger().entries_from(self.read) {
            if let Raw::Changed(prop, row, name) = entry
                && let ty = schema.props[prop.index()].owner
                && prop == schema.types[ty.index()].name_prop
            {
                let number = self.namings.len() as u32 + 1;
                self.namings.push((ty, row, std::mem::replace(&mut self.last[name as usize], number)));
            }
        }
        Bearers { read: world.mark().offset, ..self }
    }
}

impl History {
    /// The latest first, and each as often as it was given the name.
    pub(super) fn bearers(&self, name: TextId) -> impl Iterator<Item = Entity> {
        let Bearers { last, namings, .. } = self.index.bearers.get(|known| known.unwrap_or_default().catch_up(self));
        let naming = |number: u32| Some(namings[number.checked_sub(1)? as usize]);
        // A query may have brought in the string since.
        let latest = last.get(name as usize).and_then(|&number| naming(number));
        std::iter::successors(latest, move |&(.., before)| naming(before))
            .map(|(ty, row, _)| Entity::new(&self.story.0, ty, row))
    }
}

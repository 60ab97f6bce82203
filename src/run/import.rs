//! Creating the rows of a story's data files.

use super::Machine;
use super::fault::Trap;
use crate::compile::Loaded;
use crate::program::{DataRow, PropId, Stance, Type, TypeId};
use crate::world::table::Row;

impl Machine {
    /// Creates those that have no entity yet. References come last, since they may lead to any row.
    #[cold]
    pub(super) fn import(&mut self, story: &Loaded) -> Result<(), Trap> {
        let (data, schema) = (&story.program.data, &story.program.schema);
        if self.started {
            // Otherwise the triggers of each later row would have the luck of the first row's.
            let known = self.imported.iter().filter(|&&row| row != 0).count();
            self.firing.key = self.firing.key.fork(self.year() as u64).fork(known as u64);
        }
        self.imported.resize(data.rows.len(), 0);
        let new = Vec::from_iter((0..data.rows.len()).filter(|&at| self.imported[at] == 0));
        for &at in &new {
            self.imported[at] = self.create(story, data.rows[at].ty, Stance::Plain)?;
            self.import_values(story, &data.rows[at], self.imported[at]);
        }
        for &at in &new {
            let (ty, row) = (data.rows[at].ty, self.imported[at]);
            for &(prop, value) in data.cells(&data.rows[at]) {
                let Type::Entity(to) = schema.props[prop.index()].ty else { continue };
                let other = if schema.types[to.index()].singleton { 1 } else { self.imported[value as usize - 1] };
                if schema.types[ty.index()].parents.contains(&prop) {
                    self.kin.note_parent(ty, row.into(), other.into());
                }
                self.import_value(story, prop, row, other.into());
            }
        }
        new.into_iter().try_for_each(|at| self.check_key(story, data.rows[at].ty, self.imported[at]))
    }

    /// All but the references.
    fn import_values(&mut self, story: &Loaded, from: &DataRow, row: Row) {
        let (data, schema) = (&story.program.data, &story.program.schema);
        for &(prop, value) in data.cells(from) {
            let value = match schema.props[prop.index()].ty {
                Type::Entity(_) => continue,
                Type::Text => self.store.texts.intern(data.text(value)).into(),
                _ => value,
            };
            self.import_value(story, prop, row, value);
        }
        let name_prop = schema.types[from.ty.index()].name_prop;
        match self.store.get(row, story.blueprint.layout.column(name_prop)) {
            0 if story.survey.stores(name_prop) => {
                let name = self.default_name(story, from.ty, row);
                self.import_value(story, name_prop, row, name);
            }
            name => self.named.note(from.ty, name, row),
        }
    }

    /// No trigger need hear of it, since a new entity fires only those for its creation.
    fn import_value(&mut self, story: &Loaded, prop: PropId, row: Row, value: u64) {
        match story.program.schema.props[prop.index()].is_set {
            true => self.store.put_member(prop, row, value, true),
            false => _ = self.store.write(prop, story.blueprint.layout.column(prop), row, value),
        }
    }

    /// Sees that no older entity has the key of a new one.
    pub(super) fn check_key(&mut self, story: &Loaded, ty: TypeId, row: Row) -> Result<(), Trap> {
        let props = story.program.schema.types[ty.index()].key.iter();
        let key = Vec::from_iter(props.map(|&prop| self.store.get(row, story.blueprint.layout.column(prop))));
        if key.is_empty() || self.keyed(story, ty, &key) == row { Ok(()) } else { Err(Trap::Taken(ty)) }
    }
}

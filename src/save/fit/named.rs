//! Finds which entity of a saved world first had each name that a story calls one by.

use super::{Fit, Fitting, Target};
use crate::compile::Loaded;
use crate::diagnostic::Diagnostic;
use crate::maps::Map;
use crate::program::TypeId;
use crate::save::format::item;
use crate::save::{Amended, SaveError};
use crate::world::Store;
use crate::world::ledger::Raw;
use crate::world::table::Row;

impl Fitting {
    /// For each name, its entity or 0, unless the last story did not look for it.
    pub(super) fn named(&self, target: &Target) -> Result<Vec<Option<Row>>, SaveError> {
        let mut saved = Map::default();
        for (number, name, row) in &self.state.named {
            let (ty, row) = match *row {
                0 => (*item(&target.meaning.ids.types, *number)?, 0),
                row => target.meaning.entity(*number, row.into())?,
            };
            saved.insert((ty, &**name), row);
        }
        Ok(target.story.program.schema.named().map(|name| saved.get(&name).copied()).collect())
    }
}

impl Fit {
    /// Reads the past for the names that are not `known`. One that an amendment has taken out of the past still counts.
    pub(super) fn find_named(&mut self, story: &Loaded, known: &[Option<Row>]) -> Result<(), Box<Diagnostic>> {
        let schema = &story.program.schema;
        self.world.named = known.iter().map(|row| row.unwrap_or(0)).collect();
        if !known.contains(&None) {
            return Ok(());
        }
        let mut store = Store::new(schema, &story.blueprint, true);
        self.read(story, &mut store, false)?;
        let wanted = || schema.named().enumerate().filter(|(at, _)| known[*at].is_none());
        let stored = |(at, (ty, name)): (usize, (TypeId, &str))| {
            Some(((schema.types[ty.index()].name_prop, u64::from(store.texts.find(name)?)), at))
        };
        let mut open = Map::from_iter(wanted().filter_map(stored));
        for (_, entry) in store.ledger.entries() {
            if let Raw::Changed(prop, row, name) = entry
                && let Some(at) = open.swap_remove(&(prop, name))
            {
                self.world.named[at] = row;
            }
        }
        for amendment in self.contents.epochs.iter().flat_map(|epoch| &epoch.amendments) {
            let Amended::Rename(rename) = amendment else { continue };
            let Some(&ty) = self.ids.types.get(rename.ty as usize) else { continue };
            let exists = (1..=self.world.types[ty.index()].count).contains(&rename.row);
            for (at, _) in wanted().filter(|(_, name)| exists && *name == (ty, &*rename.old)) {
                let first = &mut self.world.named[at];
                *first = if *first == 0 { rename.row } else { rename.row.min(*first) };
            }
        }
        Ok(())
    }
}

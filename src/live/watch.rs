//! Following what happens to chosen types and properties, with or without a kept history.

use super::World;
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::history::{Change, Entity, Position};
use crate::program::Schema;
use crate::story::Story;
use crate::world::ledger::{Packing, Raw};
use crate::world::taps::{Seen, Tap, lock};
use std::sync::{Arc, Mutex};

/// Something that a [`Watcher`] has seen.
#[derive(Clone, Debug, PartialEq)]
pub enum News<'a> {
    /// An entity of a watched type came to be, with every property unset.
    Created {
        /// The year in which it did.
        year: i64,
        /// The entity.
        entity: Entity,
    },
    /// A watched property changed.
    Changed(Change<'a>),
}

/// A place in one world's history, and what to tell of all that comes after it.
pub struct Watcher {
    story: Story,
    seed: u64,
    tap: Arc<Mutex<Tap>>,
}

impl World {
    /// Watches from now on. `Person` means that type's creations and all its properties, `Person.alive` one property.
    /// News gathers until it is taken or the watcher is dropped, and counts towards the limit on memory.
    ///
    /// # Errors
    ///
    /// If the story has no such type or property, or the world is paused.
    pub fn watch(&self, what: &[&str]) -> Result<Watcher, Box<LoadError>> {
        let (story, store) = (self.story(), &self.machine.store);
        let refuse = |message: String, help: String| {
            let diagnostics = vec![Diagnostic::error("bad-watch", Span::NOWHERE, message).help(help)];
            Box::new(LoadError { source: story.source().clone(), diagnostics })
        };
        self.refuse_if_paused("begin to be watched").map_err(|error| LoadError::new(story.source(), vec![*error]))?;
        let (mut creations, mut values) =
            (vec![false; story.types().len()], vec![None; story.0.program.schema.props.len()]);
        for text in what {
            let (name, property) = text.split_once('.').map_or((*text, None), |(ty, it)| (ty, Some(it)));
            let ty = story.entity_type(name).ok_or_else(|| {
                let types = Vec::from_iter(story.types().map(|ty| ty.name())).join(", ");
                refuse(format!("the story has no type `{name}`"), format!("its types are {types}"))
            })?;
            creations[ty.index()] |= property.is_none();
            let chosen = ty.properties().filter(|it| property.is_none_or(|name| name == it.name()));
            if let Some(property) = property.filter(|_| chosen.clone().next().is_none()) {
                let all = Vec::from_iter(ty.properties().map(|it| it.name())).join(", ");
                return Err(refuse(format!("`{name}` has no property `{property}`"), format!("it has {all}")));
            }
            for property in chosen {
                let packing = Packing::of(story.0.program.schema.props[property.index()].ty);
                let value = |row| packing.pack(store.get(row, story.0.blueprint.layout.column(property.id)));
                let count =
                    if property.is_set() || property.id == Schema::YEAR { 0 } else { store.tables[ty.index()].count() };
                values[property.index()] = Some(std::iter::once(0).chain((1..=count).map(value)).collect());
            }
        }
        Ok(Watcher { story: story.clone(), seed: self.journal.seed, tap: store.tap(creations, values) })
    }
}

impl Watcher {
    /// What has happened since the last look, in order, but for a paused cascade that may yet be undone. It takes
    /// time by all that has happened, watched or not.
    ///
    /// # Panics
    ///
    /// May panic for another world than the one that made the watcher.
    pub fn news<'w>(&mut self, world: &'w World) -> Vec<News<'w>> {
        let is_its_own = Arc::ptr_eq(&self.story.0, &world.story.0) && self.seed == world.journal.seed;
        assert!(is_its_own, "a watcher follows one world");
        let mut tap = lock(&self.tap);
        tap.catch_up(&world.machine.store);
        let news = tap.seen.drain(..).filter_map(|Seen { offset, year, firing, entry, old }| match entry {
            Raw::Created(ty, row, _) => Some(News::Created { year, entity: Entity::new(&world.story.0, ty, row) }),
            _ => world.change_at(Position { offset, year, firing, records: 0 }, &entry, old).map(News::Changed),
        });
        news.collect()
    }
}

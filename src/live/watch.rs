//! Following what happens to chosen types and properties, by reading on in the history.

use super::World;
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::history::{Change, Entity, Position};
use crate::program::{PropId, Schema};
use crate::story::Story;
use crate::world::ledger::{Packing, Raw};
use std::sync::Arc;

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
    position: Position,
    /// By type.
    creations: Vec<bool>,
    /// By property, if it is watched: each row's packed value as of `position`.
    values: Vec<Option<Vec<u64>>>,
}

impl World {
    /// Watches from now on. `Person` means that type's creations and all its properties, `Person.alive` one property.
    ///
    /// # Errors
    ///
    /// If the world does not keep its history, or the story has no such type or property.
    pub fn watch(&self, what: &[&str]) -> Result<Watcher, Box<LoadError>> {
        let (story, store) = (self.story(), &self.machine.store);
        let refuse = |message: String, help: String| {
            let diagnostics = vec![Diagnostic::error("bad-watch", Span::NOWHERE, message).help(help)];
            Box::new(LoadError { source: story.source().clone(), diagnostics })
        };
        if !store.ledger.is_kept() {
            return Err(refuse("this world keeps no history to watch".into(), "make it with its history kept".into()));
        }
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
        let position = Position { offset: store.ledger.end(), year: self.year(), ..Position::default() };
        let position = Position { offset: store.ledger.open_year().unwrap_or(position.offset), ..position };
        Ok(Watcher { story: story.clone(), seed: self.journal.seed, position, creations, values })
    }
}

impl Watcher {
    /// What has happened since the last look, in order. It takes time by all that has happened, watched or not.
    ///
    /// # Panics
    ///
    /// May panic for another world than the one that made the watcher.
    pub fn news<'w>(&mut self, world: &'w World) -> Vec<News<'w>> {
        let (ledger, mut news) = (&world.machine.store.ledger, vec![]);
        let is_its_own = Arc::ptr_eq(&self.story.0, &world.story.0) && self.seed == world.journal.seed;
        assert!(is_its_own, "a watcher follows one world");
        for (position, entry) in self.position.read(ledger) {
            self.position = position;
            match entry {
                Raw::Created(ty, row, _) if self.creations[ty.index()] => {
                    news.push(News::Created { year: position.year, entity: Entity::new(&world.story.0, ty, row) });
                }
                Raw::Changed(prop, row, value) => {
                    let old = self.replace(prop, row as usize, value);
                    news.extend(old.and_then(|old| world.change_at(position, &entry, old)).map(News::Changed));
                }
                Raw::Added(prop, ..) | Raw::Removed(prop, ..) if self.values[prop.index()].is_some() => {
                    news.extend(world.change_at(position, &entry, 0).map(News::Changed));
                }
                _ => {}
            }
        }
        self.position.offset = ledger.open_year().unwrap_or(ledger.end());
        news
    }

    /// Gives the value before, if the property is watched.
    fn replace(&mut self, prop: PropId, row: usize, value: u64) -> Option<u64> {
        let values = self.values[prop.index()].as_mut()?;
        values.resize(values.len().max(row + 1), 0);
        Some(std::mem::replace(&mut values[row], value))
    }
}

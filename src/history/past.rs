//! A world as it was, made by replaying the ledger, and a world under another compilation of its story.

use std::iter::Peekable;

use super::World;
use crate::diagnostic::{Diagnostic, Span};
use crate::plan::facts::read_counts;
use crate::program::{PropId, Schema, Type, TypeId};
use crate::run::Halt;
use crate::story::Story;
use crate::world::ledger::{Offset, Packing, Raw};
use crate::world::table::Row;
use crate::world::texts::{TextId, Texts};

/// The words of a year's entry in the ledger.
const YEAR_WORDS: Offset = 2;

fn bad_year(message: String) -> Box<Diagnostic> {
    Box::new(Diagnostic::error("bad-year", Span::NOWHERE, message))
}

pub(super) fn check_year(year: i64, first: i64, last: i64) -> Result<(), Box<Diagnostic>> {
    if (first..=last).contains(&year) {
        return Ok(());
    }
    Err(bad_year(format!("this history has no year {year}: it runs from {first} to {last}")))
}

impl World {
    /// The year on the clock when the start had run. It is the first of which there is a state.
    pub fn first_year(&self) -> i64 {
        self.start.map_or(self.year(), |(year, _)| year)
    }

    /// The world as it was at the end of a year, calls included: its entities and their properties, to read and to
    /// query. It has no history of its own, and does not run.
    ///
    /// # Errors
    ///
    /// If the history is not kept, or the year is not from [`first_year`](World::first_year) to [`year`](World::year).
    pub fn as_of(&self, year: i64) -> Result<World, Box<Diagnostic>> {
        check_year(year, self.first_year(), self.year())?;
        let mut replay = self.replay(&self.story)?;
        replay.advance(year);
        Ok(replay.copy.world)
    }

    pub(super) fn replay(&self, story: &Story) -> Result<Replay<'_>, Box<Diagnostic>> {
        let ledger = &self.machine.store.ledger;
        if !ledger.is_kept() {
            return Err(bad_year("this world has kept no history, so its past cannot be read".into()));
        }
        let entries: Box<dyn Iterator<Item = _>> = Box::new(ledger.entries());
        let start_end = self.start.map_or(Offset::MAX, |(_, end)| end);
        Ok(Replay { copy: Refill::new(self, story), entries: entries.peekable(), start_end })
    }

    /// The present state, under a story that has more requests.
    pub(crate) fn copy(&self, story: &Story) -> World {
        let (store, layout) = (&self.machine.store, &self.story.0.blueprint.layout);
        let (schema, mut copy) = (&self.story.0.program.schema, Refill::new(self, story));
        for (ty, declared) in (0..).map(TypeId).zip(&schema.types) {
            for row in 1..=store.tables[ty.index()].count() {
                copy.create(ty);
                for &prop in declared.props.iter().filter(|&&prop| prop != Schema::YEAR) {
                    if schema.props[prop.index()].is_set {
                        store.sets(prop).members(row).for_each(|member| copy.put(prop, row, member, true));
                    } else {
                        copy.write(prop, row, store.get(row, layout.column(prop)));
                    }
                }
            }
        }
        copy.settle(self.year());
        copy.world
    }
}

/// A world being filled with the values of another.
struct Refill<'a> {
    world: World,
    texts: &'a Texts,
    /// By the other world's id: the same string here, or 0 if it has not been needed yet.
    text_ids: Vec<TextId>,
    /// By property: whether it is a name that must be stored even if it is the default one.
    needs_name: Vec<bool>,
    /// The entities that may lack such a name.
    unnamed: Vec<(TypeId, Row)>,
}

impl<'a> Refill<'a> {
    fn new(from: &'a World, story: &Story) -> Refill<'a> {
        let mut world = World::with_machine(story, from.machine.vessel(&story.0));
        world.halt = Some(Halt::Fault(bad_year("this is a view of a world, and does not run".into())));
        let (program, texts) = (&story.0.program, &from.machine.store.texts);
        let (reads, mut needs_name) = (read_counts(program), vec![false; program.schema.props.len()]);
        for name in program.schema.types.iter().map(|ty| ty.name_prop.index()) {
            needs_name[name] = reads[name] > 0;
        }
        Refill { world, texts, text_ids: vec![0; texts.id_count()], needs_name, unnamed: vec![] }
    }

    /// A singleton is there already.
    fn create(&mut self, ty: TypeId) {
        let declared = &self.world.story.0.program.schema.types[ty.index()];
        if !declared.singleton {
            let row = self.world.machine.store.create(ty, false);
            self.unnamed.extend(self.needs_name[declared.name_prop.index()].then_some((ty, row)));
        }
    }

    /// A value of the other world, as this one holds it.
    fn own(&mut self, prop: PropId, value: u64) -> u64 {
        if value == 0 || self.world.story.0.program.schema.props[prop.index()].ty != Type::Text {
            return value;
        }
        let id = &mut self.text_ids[value as usize];
        if *id == 0 {
            *id = self.world.machine.store.texts.intern(self.texts.get(value as TextId));
        }
        (*id).into()
    }

    fn write(&mut self, prop: PropId, row: Row, value: u64) {
        let (value, story) = (self.own(prop, value), &*self.world.story.0);
        let old = self.world.machine.store.write(prop, story.blueprint.layout.column(prop), row, value);
        if value == 0 && old != 0 && self.needs_name[prop.index()] {
            self.unnamed.push((story.program.schema.props[prop.index()].owner, row));
        }
    }

    fn put(&mut self, prop: PropId, row: Row, member: u64, add: bool) {
        let member = self.own(prop, member);
        self.world.machine.store.put_member(prop, row, member, add);
    }

    /// Makes the world ready to be read.
    fn settle(&mut self, year: i64) {
        let (story, machine) = (&*self.world.story.0, &mut self.world.machine);
        machine.store.set_year(story.blueprint.layout.column(Schema::YEAR), year);
        for (ty, row) in self.unnamed.drain(..) {
            let prop = story.program.schema.types[ty.index()].name_prop;
            let column = story.blueprint.layout.column(prop);
            if machine.store.get(row, column) == 0 {
                let name = machine.default_name(story, ty, row);
                machine.store.write(prop, column, row, name);
            }
        }
    }
}

/// A history being played again, forwards.
pub(super) struct Replay<'a> {
    copy: Refill<'a>,
    entries: Peekable<Box<dyn Iterator<Item = (Offset, Raw<'a>)> + 'a>>,
    start_end: Offset,
}

impl Replay<'_> {
    /// Goes on to the end of a year.
    pub(super) fn advance(&mut self, year: i64) -> &mut World {
        // The start may set the clock back and forth, and the first year may have written over its last entry.
        let is_later = |(at, entry): &(Offset, Raw)| matches!(*entry, Raw::Year(next) if next > year && at + YEAR_WORDS >= self.start_end);
        let story = self.copy.world.story.clone();
        let value = |prop: PropId, packed| Packing::of(story.0.program.schema.props[prop.index()].ty).unpack(packed);
        while let Some((_, entry)) = self.entries.next_if(|entry| !is_later(entry)) {
            match entry {
                Raw::Created(ty, _) => self.copy.create(ty),
                Raw::Changed(prop, row, packed) => self.copy.write(prop, row, value(prop, packed)),
                Raw::Added(prop, row, packed) => self.copy.put(prop, row, value(prop, packed), true),
                Raw::Removed(prop, row, packed) => self.copy.put(prop, row, value(prop, packed), false),
                _ => {}
            }
        }
        self.copy.settle(year);
        &mut self.copy.world
    }
}

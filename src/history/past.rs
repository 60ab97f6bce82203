//! A world as it was, made by replaying the ledger, and a world under another compilation of its story.

use std::sync::Arc;

use super::World;
use super::tracks::{Player, REMOVED};
use crate::diagnostic::{Diagnostic, Span};
use crate::order::dedup;
use crate::plan::facts::{read_counts, reads};
use crate::program::{Gives, ProbeId, PropId, Schema, Type, TypeId};
use crate::run::Halt;
use crate::story::Story;
use crate::world::table::Row;
use crate::world::texts::{TextId, Texts};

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
        let mut replay = self.replay(&self.story, &self.stored_props())?;
        replay.advance(year);
        Ok(replay.copy.world)
    }

    /// Every property but the clock.
    pub(super) fn stored_props(&self) -> Vec<PropId> {
        (0..self.story.0.program.schema.props.len() as u32).map(PropId).filter(|&prop| prop != Schema::YEAR).collect()
    }

    /// Those of them that some probes of a story may read.
    pub(super) fn props_read(&self, story: &Story, probes: &[ProbeId]) -> Vec<PropId> {
        let (program, mut props) = (&story.0.program, vec![]);
        for probe in probes.iter().map(|&probe| &program.asked.probes[probe]) {
            let Some(reads) = reads(program, &program.routines[probe.routine.index()].body) else {
                return self.stored_props();
            };
            props.extend(reads.props.into_iter().filter(|&prop| prop != Schema::YEAR));
            if let Gives::Members(set) = probe.gives {
                props.push(set);
            }
        }
        dedup(&mut props);
        props
    }

    /// Only the given properties are played.
    pub(super) fn replay(&self, story: &Story, props: &[PropId]) -> Result<Replay<'_>, Box<Diagnostic>> {
        if !self.ledger().is_kept() {
            return Err(bad_year("this world has kept no history, so its past cannot be read".into()));
        }
        let tracks = props.iter().zip(self.tracks(props)).map(|(&prop, track)| (prop, Player::new(track))).collect();
        Ok(Replay { from: self, copy: Refill::new(self, story, props), tracks })
    }

    /// The present state, under a story that has more requests.
    pub(crate) fn copy(&self, story: &Story) -> World {
        self.copy_of(story, &self.stored_props())
    }

    /// The same with only some properties.
    pub(super) fn copy_of(&self, story: &Story, props: &[PropId]) -> World {
        let (store, own, mut copy) = (&self.machine.store, &*self.story.0, Refill::new(self, story, props));
        (0..).map(TypeId).zip(&store.tables).for_each(|(ty, table)| copy.create_up_to(ty, table.count()));
        for &prop in props {
            let (declared, column) = (&own.program.schema.props[prop.index()], own.blueprint.layout.column(prop));
            let table = &store.tables[declared.owner.index()];
            let rows = 1..table.count() + 1;
            if declared.is_set {
                rows.for_each(|row| store.sets(prop).members(row).for_each(|member| copy.put(prop, row, member, true)));
            } else {
                copy.write(prop, rows.map(|row| (row, table.get(row, column))));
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
    /// By the other world's id: the same string here, or 0 if it has not been needed yet. It is empty if the ids
    /// are the same.
    text_ids: Vec<TextId>,
    /// By property: whether it is a name that must be stored even if it is the default one.
    needs_name: Vec<bool>,
    /// The entities that may lack such a name.
    unnamed: Vec<(TypeId, Row)>,
    settled: bool,
}

impl<'a> Refill<'a> {
    fn new(from: &'a World, story: &Story, props: &[PropId]) -> Refill<'a> {
        let mut world = World::with_machine(story, from.machine.vessel(&story.0));
        world.halt = Some(Halt::Fault(bad_year("this is a view of a world, and does not run".into())));
        let (program, texts) = (&story.0.program, &from.machine.store.texts);
        let (schema, reads) = (&program.schema, read_counts(program));
        let mut needs_name = vec![false; schema.props.len()];
        for &prop in props {
            let is_name = prop == schema.types[schema.props[prop.index()].owner.index()].name_prop;
            needs_name[prop.index()] = is_name && reads[prop.index()] > 0;
        }
        let mut text_ids = vec![];
        if Arc::ptr_eq(&story.0, &from.story.0) {
            world.machine.store.texts = texts.clone();
        } else {
            text_ids = vec![0; texts.id_count()];
        }
        Refill { world, texts, text_ids, needs_name, unnamed: vec![], settled: false }
    }

    fn create_up_to(&mut self, ty: TypeId, count: Row) {
        let store = &mut self.world.machine.store;
        let needs_name = self.needs_name[self.world.story.0.program.schema.types[ty.index()].name_prop.index()];
        for _ in store.tables[ty.index()].count()..count {
            let row = store.create(ty, false);
            if needs_name {
                self.unnamed.push((ty, row));
            }
        }
    }

    fn has_other_ids(&self, prop: PropId) -> bool {
        !self.text_ids.is_empty() && self.world.story.0.program.schema.props[prop.index()].ty == Type::Text
    }

    /// A string of the other world, as this one holds it.
    fn own_text(&mut self, other: u64) -> u64 {
        let id = &mut self.text_ids[other as usize];
        if *id == 0 && other != 0 {
            *id = self.world.machine.store.texts.intern(self.texts.get(other as TextId));
        }
        (*id).into()
    }

    fn write(&mut self, prop: PropId, mut values: impl Iterator<Item = (Row, u64)>) {
        let story = &*self.world.story.0;
        let (column, owner) = (story.blueprint.layout.column(prop), story.program.schema.props[prop.index()].owner);
        let (has_other_ids, needs_name) = (self.has_other_ids(prop), self.needs_name[prop.index()]);
        while let Some((row, value)) = values.next() {
            let value = if has_other_ids { self.own_text(value) } else { value };
            let old = self.world.machine.store.write(prop, column, row, value);
            if needs_name && value == 0 && old != 0 {
                self.unnamed.push((owner, row));
            }
            // A world that has not been read has no index or memo to tell, and need only know that there was a write.
            if !(self.settled || has_other_ids || needs_name || old == value) {
                let table = &mut self.world.machine.store.tables[owner.index()];
                return values.for_each(|(row, value)| _ = table.replace(row, column, value));
            }
        }
    }

    fn put(&mut self, prop: PropId, row: Row, member: u64, add: bool) {
        let member = if self.has_other_ids(prop) { self.own_text(member) } else { member };
        self.world.machine.store.put_member(prop, row, member, add);
    }

    /// Makes the world ready to be read.
    fn settle(&mut self, year: i64) {
        self.settled = true;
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
    from: &'a World,
    copy: Refill<'a>,
    tracks: Vec<(PropId, Player<'a>)>,
}

impl Replay<'_> {
    /// Goes on to the end of a year.
    pub(super) fn advance(&mut self, year: i64) -> &mut World {
        let (schema, end) = (&self.from.story.0.program.schema, self.from.end_of_year(year));
        for (ty, _) in (0..).map(TypeId).zip(&schema.types).filter(|(_, declared)| !declared.singleton) {
            self.copy.create_up_to(ty, self.from.created_before(ty, end));
        }
        for &mut (prop, ref mut track) in &mut self.tracks {
            let declared = &schema.props[prop.index()];
            let changes = track.play(end, self.copy.world.machine.store.tables[declared.owner.index()].count());
            if declared.is_set {
                changes.for_each(|(row, member)| self.copy.put(prop, row & !REMOVED, member, row & REMOVED == 0));
            } else {
                self.copy.write(prop, changes);
            }
        }
        self.copy.settle(year);
        &mut self.copy.world
    }
}

//! A copy of a world that follows its ledger, so that a tale's code sees it as one firing left it.
//!
//! It catches up only when it is asked something, so tales with no predicates never make one.

use std::sync::Arc;

use crate::history::History;
use crate::program::{Local, Probe, PropId, Type};
use crate::run::{Captured, Halt, Machine};
use crate::world::ledger::{Offset, Packing, Raw};
use crate::world::table::Row;
use crate::world::texts::TextId;

/// The world as one firing left it.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub firing: Offset,
    /// As [`Node::end`](super::cascade::Node::end).
    pub end: Offset,
    pub year: i64,
    /// Whether other firings begin before that. They come after it in order, and must not see what it did after them.
    pub has_calls: bool,
}

pub(super) struct Mirror {
    /// By property: whether any of its probes may read it.
    follows: Vec<bool>,
    copy: Option<Copy>,
}

struct Copy {
    machine: Box<Machine>,
    /// The next entry to play, outside a checkpoint.
    next: Offset,
    shows: Option<Offset>,
    /// The strings below this have the ids that they have in the world.
    shared_texts: u64,
    /// The length of the world's ledger when its names and tangles were last taken over.
    refreshed: Offset,
}

impl Mirror {
    pub(super) fn new<'p>(world: &History, probes: impl Iterator<Item = &'p Arc<Probe>>) -> Mirror {
        let program = &world.story.0.program;
        let mut follows = vec![false; program.schema.props.len()];
        for probe in probes {
            match program.effects.reads(&program.schema, &probe.routine.body) {
                Some(reads) => reads.props.iter().for_each(|prop| follows[prop.index()] = true),
                None => follows.fill(true),
            }
        }
        Mirror { follows, copy: None }
    }

    pub(super) fn follow(&mut self, prop: PropId) {
        self.follows[prop.index()] = true;
    }

    pub(super) fn bytes(&self) -> u64 {
        self.copy.as_ref().map_or(0, |copy| copy.machine.bytes(0))
    }

    /// Firings must be shown in the order of their beginning.
    pub(super) fn show<'m>(&'m mut self, world: &'m History, sight: Sight) -> View<'m> {
        let story = &*world.story.0;
        let copy = self.copy.get_or_insert_with(|| {
            let (machine, shared_texts) = (world.machine.blank(story), world.machine.store.texts.id_count() as u64);
            Copy { machine: Box::new(machine), next: 0, shows: None, shared_texts, refreshed: world.ledger().end() }
        });
        if copy.shows.replace(sight.firing) != Some(sight.firing) {
            if std::mem::replace(&mut copy.refreshed, world.ledger().end()) != copy.refreshed {
                copy.machine.keep_up_with(&world.machine);
            }
            copy.machine.take_back(story);
            copy.next = copy.play(world, &self.follows, if sight.has_calls { sight.firing } else { sight.end });
            if sight.has_calls {
                copy.machine.store.checkpoint();
                copy.play(world, &self.follows, sight.end);
            }
            if copy.machine.year() != sight.year {
                copy.machine.store.set_year(story.blueprint.layout.column(crate::program::Schema::YEAR), sight.year);
            }
        }
        View { world, copy }
    }
}

impl Copy {
    /// A value of the world's, as the copy holds it.
    #[inline]
    fn own(&mut self, world: &History, ty: Type, bits: u64) -> u64 {
        match ty {
            Type::Text if bits >= self.shared_texts => {
                self.machine.store.texts.intern(world.machine.store.texts.get(bits as TextId)).into()
            }
            _ => bits,
        }
    }

    /// Plays the entries that start before `end`, and gives the place of the next.
    fn play(&mut self, world: &History, follows: &[bool], end: Offset) -> Offset {
        let (schema, layout) = (&world.story.0.program.schema, &world.story.0.blueprint.layout);
        for (offset, entry) in world.ledger().entries_from(self.next) {
            match entry {
                _ if offset >= end => return offset,
                Raw::Created(ty, row, _) if row > self.machine.store.tables[ty.index()].count() => {
                    self.machine.store.create(ty, false, false);
                }
                Raw::Changed(prop, row, value) | Raw::Added(prop, row, value) | Raw::Removed(prop, row, value)
                    if follows[prop.index()] =>
                {
                    let ty = schema.props[prop.index()].ty;
                    let (value, store) = (self.own(world, ty, Packing::of(ty).unpack(value)), &mut self.machine.store);
                    match entry {
                        Raw::Changed(..) => _ = store.write(prop, layout.column(prop), row, value),
                        _ => store.put_member(prop, row, value, matches!(entry, Raw::Added(..))),
                    }
                }
                _ => {}
            }
        }
        world.ledger().end()
    }
}

pub(super) struct View<'m> {
    world: &'m History,
    copy: &'m mut Copy,
}

impl View<'_> {
    /// A value of the world's, as a probe takes it.
    pub(super) fn own(&mut self, ty: Type, bits: u64) -> u64 {
        self.copy.own(self.world, ty, bits)
    }

    pub(super) fn get(&self, prop: PropId, row: Row) -> u64 {
        self.copy.machine.store.get(row, self.world.story.0.blueprint.layout.column(prop))
    }

    pub(super) fn members(&self, prop: PropId, row: Row) -> Vec<u64> {
        self.copy.machine.store.sets(prop).members(row).collect()
    }

    /// `values` are the world's, for the probe's first locals, and `olds` the copy's.
    pub(super) fn ask(
        &mut self,
        probe: &Arc<Probe>,
        values: &mut [u64],
        olds: &[(Local, Captured)],
    ) -> Result<Captured, Halt> {
        values.iter_mut().zip(&probe.routine.locals).for_each(|(bits, &ty)| *bits = self.own(ty, *bits));
        self.copy.machine.glance(&self.world.story.0, probe, values, olds)
    }
}

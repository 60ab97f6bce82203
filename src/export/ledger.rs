//! The firings, changes and records of an export, numbered afresh so that no gap tells of a secret.

use super::Export;
use super::view::{Key, Passage, Standing};
use crate::history::{Cause, Entity, Value};
use crate::program::{Schema, Type, TypeId};
use crate::world::ledger::{Offset, Origin, Packing, Raw};
use crate::world::ranks::Ranks;
use crate::world::table::Row;

pub(super) struct Firing<'w> {
    pub id: u32,
    pub year: i64,
    pub rule: Option<&'w str>,
    pub cause: &'static str,
    /// The firing that called it, scheduled it or made the change that triggered it.
    pub cause_firing: Option<u32>,
    /// For a trigger, the entity that changed.
    pub cause_entity: Option<Key<'w>>,
}

pub(super) struct Change<'w> {
    pub id: u32,
    pub year: i64,
    pub firing: Option<u32>,
    pub entity: Key<'w>,
    pub action: &'static str,
    pub property: Option<&'w str>,
    pub value: Given<'w>,
}

/// What a change gave a property.
pub(super) enum Given<'w> {
    Plain(Value<'w>),
    Entity(Key<'w>),
    /// A default name, with the export's number in it.
    Name(String),
}

/// What is known of a firing after a first reading.
#[derive(Default)]
struct Known {
    /// The place of its cause among the firings.
    cause: Option<u32>,
    secret: bool,
    did_open: bool,
    led_to_open: bool,
    /// Its id in the export, if it is there.
    id: Option<u32>,
}

pub(super) struct Ledger<'e, 'w> {
    export: &'e Export<'w>,
    firings: Vec<Known>,
    /// The entries at which a firing begins or is resumed, and for each the place of that firing.
    turns: (Ranks, Vec<u32>),
}

fn subject(schema: &Schema, change: &Raw) -> Option<(TypeId, Row)> {
    match *change {
        Raw::Created(ty, row, _) => Some((ty, row)),
        Raw::Changed(prop, row, _) | Raw::Added(prop, row, _) | Raw::Removed(prop, row, _) => {
            Some((schema.props[prop.index()].owner, row))
        }
        _ => None,
    }
}

impl<'e, 'w> Ledger<'e, 'w> {
    pub(super) fn new(export: &'e Export<'w>) -> Self {
        let (mut ledger, secrets) =
            (Ledger { export, firings: vec![], turns: Default::default() }, export.options.secrets);
        let (mut running, mut standings) = (0, export.standings.iter());
        for (offset, raw) in export.world.machine.store.ledger.entries() {
            running = match raw {
                Raw::Year(_) => continue,
                Raw::Resume(firing) => ledger.running_at(firing).unwrap_or(running),
                Raw::Firing { origin, cause, secret, .. } => {
                    let cause = ledger.running_at(cause).filter(|_| origin != Origin::Calendar);
                    ledger.firings.push(Known { cause, secret, ..Known::default() });
                    ledger.firings.len() as u32 - 1
                }
                _ => {
                    let is_told = matches!(raw, Raw::Record { .. }) && standings.next() != Some(&Standing::Secret);
                    if let Some(firing) = ledger.firings.get_mut(running as usize).filter(|_| !secrets) {
                        firing.did_open = firing.did_open || is_told || export.shows_change(&raw);
                    }
                    continue;
                }
            };
            ledger.turns.0.add(offset);
            ledger.turns.1.push(running);
        }
        number(&mut ledger.firings, secrets);
        ledger
    }

    /// The place of the firing that an entry is, or belongs to.
    #[inline]
    fn running_at(&self, entry: Offset) -> Option<u32> {
        self.turns.0.below(entry.saturating_add(1)).checked_sub(1).map(|turn| self.turns.1[turn as usize])
    }

    /// Each entry, with its year and the id of its firing.
    fn entries(&self) -> impl Iterator<Item = (Raw<'w>, i64, Option<u32>)> {
        let (mut year, mut firing, mut turns) = (0, None, self.turns.1.iter());
        self.export.world.machine.store.ledger.entries().map(
            #[inline(always)]
            move |(_, raw)| {
                match raw {
                    Raw::Year(now) => year = now,
                    Raw::Firing { .. } | Raw::Resume(_) => {
                        firing = turns.next().and_then(|&at| self.firings[at as usize].id)
                    }
                    _ => {}
                }
                (raw, year, firing)
            },
        )
    }

    /// Each with the id of its firing.
    pub(super) fn records(&self) -> impl Iterator<Item = (Passage<'w>, Option<u32>)> {
        let firings = self.entries().filter_map(|(raw, _, firing)| matches!(raw, Raw::Record { .. }).then_some(firing));
        let records = self.export.world.records().zip(firings);
        records.filter_map(|(record, firing)| Some((self.export.passage(record)?, firing)))
    }

    pub(super) fn firings(&self) -> impl Iterator<Item = Firing<'w>> {
        let (export, mut known) = (self.export, self.firings.iter());
        let (story, ledger) = (&*export.world.story.0, &export.world.machine.store.ledger);
        self.entries().filter_map(move |(raw, year, id)| {
            let Raw::Firing { rule, origin, cause, .. } = raw else { return None };
            let (earlier, id) = (known.next()?.cause, id?);
            let changed = earlier.filter(|_| origin == Origin::Change).map(|_| ledger.at(cause));
            let changed = changed.and_then(|change| subject(&story.program.schema, &change));
            Some(Firing {
                id,
                year,
                rule: export.rule(&story.code.heads[rule.index()].name),
                cause: match Cause::new(origin, cause) {
                    Cause::Calendar => "calendar",
                    Cause::Call(_) => "call",
                    Cause::Schedule(_) => "schedule",
                    Cause::Change(_) => "change",
                    Cause::Host(_) => "host",
                },
                cause_firing: earlier.and_then(|cause| self.firings[cause as usize].id),
                cause_entity: changed.and_then(|(ty, row)| export.known_key(ty, row)),
            })
        })
    }

    pub(super) fn changes(&self) -> impl Iterator<Item = Change<'w>> {
        let (export, story, mut id) = (self.export, &*self.export.world.story.0, 0);
        self.entries().filter(|(raw, ..)| export.shows_change(raw)).filter_map(move |(raw, year, firing)| {
            let (schema, (ty, row)) = (&story.program.schema, subject(&story.program.schema, &raw)?);
            let (action, written) = match raw {
                Raw::Changed(prop, _, value) => ("set", Some((prop, value))),
                Raw::Added(prop, _, value) => ("add", Some((prop, value))),
                Raw::Removed(prop, _, value) => ("remove", Some((prop, value))),
                _ => ("create", None),
            };
            let value =
                written.map_or(Given::Plain(Value::Null), |(prop, packed)| match schema.props[prop.index()].ty {
                    Type::Entity(of) if packed != 0 => {
                        export.known_key(of, packed as Row).map_or(Given::Plain(Value::Null), Given::Entity)
                    }
                    of => {
                        match (export.world.value(prop, Packing::of(of).unpack(packed)), || Entity::new(story, ty, row))
                        {
                            (Value::Text(name), entity)
                                if prop == schema.types[ty.index()].name_prop
                                    && !export.is_own_name(&entity(), name) =>
                            {
                                Given::Name(export.nameless(&entity()))
                            }
                            (value, _) => Given::Plain(value),
                        }
                    }
                });
            let (entity, property) = (export.known_key(ty, row)?, written.map(|it| &*schema.props[it.0.index()].name));
            id += 1;
            Some(Change { id, year, firing, entity, action, property, value })
        })
    }
}

/// Gives an id to each firing that did something in the open, or that led to one that did, unless it ran in secret.
fn number(firings: &mut [Known], all: bool) {
    for at in (0..firings.len()).rev() {
        let Known { secret, did_open, led_to_open, cause, .. } = firings[at];
        if all || !secret && (did_open || led_to_open) {
            firings[at].id = Some(0);
            cause.into_iter().for_each(|cause| firings[cause as usize].led_to_open = true);
        }
    }
    firings.iter_mut().filter_map(|firing| firing.id.as_mut()).zip(1..).for_each(|(id, next)| *id = next);
}

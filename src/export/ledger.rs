//! The firings, changes and records of an export, numbered afresh so that no gap tells of a secret.

use super::Export;
use super::view::{Passage, Standing};
use crate::history::{Cause, Entity, Entry, Value};
use crate::world::ledger::Raw;

pub(super) struct Firing<'w> {
    pub id: u32,
    pub year: i64,
    pub rule: Option<&'w str>,
    pub cause: &'static str,
    /// The firing that called it, scheduled it or made the change that triggered it.
    pub cause_firing: Option<u32>,
    /// For a trigger, the entity that changed.
    pub cause_entity: Option<Entity>,
}

pub(super) struct Change<'w> {
    pub id: u32,
    pub year: i64,
    pub firing: Option<u32>,
    pub entity: Entity,
    pub action: &'static str,
    pub property: Option<&'w str>,
    value: Value<'w>,
    /// In place of the value, if that is a default name with another number than the export's.
    default_name: Option<String>,
}

impl Change<'_> {
    pub(super) fn value(&self) -> Value<'_> {
        self.default_name.as_deref().map_or_else(|| self.value.clone(), Value::Text)
    }
}

pub(super) enum Step<'w> {
    Firing(Firing<'w>),
    Change(Change<'w>),
    Record(Passage<'w>, Option<u32>),
}

/// What is known of a firing after a first reading.
struct Known {
    /// The id of its entry.
    entry: u32,
    /// The place of its cause among the firings.
    cause: Option<u32>,
    subject: Option<Entity>,
    secret: bool,
    did_open: bool,
    led_to_open: bool,
    /// Its id in the export, if it is there.
    id: Option<u32>,
}

pub(super) struct Ledger<'e, 'w> {
    export: &'e Export<'w>,
    firings: Vec<Known>,
}

fn place(firings: &[Known], entry: u32) -> usize {
    firings.partition_point(|firing| firing.entry < entry)
}

impl<'e, 'w> Ledger<'e, 'w> {
    pub(super) fn new(export: &'e Export<'w>) -> Self {
        let raw = || export.world.machine.store.ledger.entries().map(|(_, raw)| raw);
        let causes = export.world.history().filter_map(|(_, entry)| match entry {
            Entry::Firing { cause: Cause::Change(change), .. } => Some(change),
            _ => None,
        });
        let mut causes: Vec<_> = causes.collect();
        causes.sort_unstable();
        causes.dedup();
        // For each of the causes so far, who made the change, and to what.
        let mut made: Vec<(u32, Entity)> = vec![];
        let (mut firings, mut running): (Vec<Known>, usize) = (vec![], 0);
        for ((id, entry), raw) in export.world.history().zip(raw()) {
            let open = match entry {
                Entry::Year(_) => continue,
                Entry::Resume(firing) => {
                    running = place(&firings, firing);
                    continue;
                }
                Entry::Firing { cause, .. } => {
                    let (cause, subject) = match cause {
                        Cause::Calendar | Cause::Host(_) => (None, None),
                        Cause::Call(firing) | Cause::Schedule(firing) => (Some(place(&firings, firing) as u32), None),
                        Cause::Change(change) => {
                            made.get(causes.partition_point(|&cause| cause < change)).cloned().unzip()
                        }
                    };
                    let secret = !export.options.secrets && matches!(raw, Raw::Firing { secret: true, .. });
                    let subject = subject.filter(|entity| export.knows(entity));
                    let (did_open, led_to_open) = Default::default();
                    running = firings.len();
                    firings.push(Known { entry: id, cause, subject, secret, did_open, led_to_open, id: None });
                    continue;
                }
                Entry::Record(record) => export.standing(&record) != Standing::Secret,
                Entry::Created(entity)
                | Entry::Changed(entity, ..)
                | Entry::Added(entity, ..)
                | Entry::Removed(entity, ..) => {
                    if causes.get(made.len()) == Some(&id) {
                        made.push((running as u32, entity));
                    }
                    export.shows_change(&raw)
                }
            };
            if let Some(firing) = firings.get_mut(running) {
                firing.did_open |= open;
            }
        }
        number(&mut firings, export.options.secrets);
        Ledger { export, firings }
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = Step<'w>> {
        let export = self.export;
        let (mut year, mut firing, mut firings, mut changes) = (0, None, self.firings.iter(), 0);
        let raw = export.world.machine.store.ledger.entries();
        export.world.history().zip(raw).filter_map(move |((_, entry), (_, raw))| {
            let (entity, action, property, value) = match entry {
                Entry::Year(now) => {
                    year = now;
                    return None;
                }
                Entry::Resume(entry) => {
                    firing = self.firings[place(&self.firings, entry)].id;
                    return None;
                }
                Entry::Firing { rule, cause } => {
                    let known = firings.next()?;
                    firing = known.id;
                    let cause = match cause {
                        Cause::Calendar => "calendar",
                        Cause::Call(_) => "call",
                        Cause::Schedule(_) => "schedule",
                        Cause::Change(_) => "change",
                        Cause::Host(_) => "host",
                    };
                    let cause_firing = known.cause.and_then(|cause| self.firings[cause as usize].id);
                    let (rule, cause_entity) = (export.rule(rule), known.subject.clone());
                    return Some(Step::Firing(Firing { id: firing?, year, rule, cause, cause_firing, cause_entity }));
                }
                Entry::Record(record) => return Some(Step::Record(export.passage(record)?, firing)),
                _ if !export.shows_change(&raw) => return None,
                Entry::Created(entity) => (entity, "create", None, Value::Null),
                Entry::Changed(entity, property, value) => (entity, "set", Some(property), value),
                Entry::Added(entity, property, value) => (entity, "add", Some(property), value),
                Entry::Removed(entity, property, value) => (entity, "remove", Some(property), value),
            };
            changes += 1;
            let is_default =
                matches!(value, Value::Text(name) if property == Some("name") && !export.is_own_name(&entity, name));
            let default_name = is_default.then(|| export.nameless(&entity));
            Some(Step::Change(Change { id: changes, year, firing, entity, action, property, value, default_name }))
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

//! One pass over a history, for all that the shapes ask: how remarkable each record is, whom it names, what caused it,
//! and which references changed hands.

use std::ops::Range;

use super::super::cascade::{Cascade, Start};
use super::super::{Cited, Key, key, ranking, unkey};
use super::{LONGEST, SHORTEST};
use crate::history::{History, Roster};
use crate::maps::{Map, Set};
use crate::program::{PropId, Schema, Type};
use crate::world::ledger::{Offset, Origin, Raw};
use crate::world::prose::Amends;
use crate::world::table::Row;

/// What a record is worth for each one of its kind that the tale has already.
const AGAIN: f32 = 0.45;

/// A record that is more than noise.
pub(super) struct Note {
    pub record: Cited,
    pub year: i64,
    /// The statement that made it.
    pub kind: u32,
    /// Its weight, and more for a rare kind.
    pub interest: f32,
    /// In [`Annals::named`].
    named: Range<u32>,
    /// In [`Annals::firings`].
    pub firing: u32,
    /// Counts the cascades.
    pub cascade: u32,
}

/// A firing that made a note, or may lead to one.
pub(super) struct Cause {
    offset: Offset,
    /// The one that called it, set it off or scheduled it.
    pub parent: Option<u32>,
}

/// A reference got a new value.
pub(super) struct Handover {
    pub prop: PropId,
    pub owner: Key,
    /// 0 for `null`.
    pub to: Key,
    pub year: i64,
    /// The notes of its cascade, and how many of all the notes came before it.
    pub notes: Range<u32>,
    pub place: u32,
}

pub(super) struct Annals<'w> {
    pub world: &'w History,
    pub secrets: bool,
    pub notes: Vec<Note>,
    named: Vec<Key>,
    pub firings: Vec<Cause>,
    /// By entity, the places of its notes.
    pub mentions: Map<Key, Vec<u32>>,
    /// By property and owner, and then in order.
    pub handovers: Vec<Handover>,
}

/// Whether players know of an entity, and its name.
pub(super) fn is_known(schema: &Schema, roster: &Roster, entity: Key) -> bool {
    let (ty, row) = unkey(entity);
    schema.secrecy(ty) == [false; 2] && roster.number(ty, row).is_some()
}

impl<'w> Annals<'w> {
    pub(super) fn read(world: &'w History, roster: &Roster, secrets: bool) -> Annals<'w> {
        let (notes, named, firings, mentions, handovers) = Default::default();
        let mut annals = Annals { world, secrets, notes, named, firings, mentions, handovers };
        let schema = &world.story.0.program.schema;
        let is_shown =
            |it: Key| !schema.types[unkey(it).0.index()].internal && (secrets || is_known(schema, roster, it));
        let (mut cascade, mut next, mut count) = (Cascade::default(), Start::of(world.ledger()), 0);
        while let Some(after) = cascade.read(world.ledger(), next) {
            let (first_note, first_handover) = (annals.notes.len() as u32, annals.handovers.len());
            annals.take_in(&cascade, count, &is_shown);
            let notes = first_note..annals.notes.len() as u32;
            annals.handovers[first_handover..].iter_mut().for_each(|it| it.notes = notes.clone());
            (next, count) = (after, count + 1);
        }
        annals.handovers.sort_by_key(|it| (it.prop, it.owner));
        let mut kinds = vec![0_u32; world.story.0.code.templates.len()];
        annals.notes.iter().for_each(|note| kinds[note.kind as usize] += 1);
        let total = annals.notes.len() as f32 + 1.0;
        for note in &mut annals.notes {
            let rarity = libm::logf(total / kinds[note.kind as usize] as f32) / libm::logf(total);
            note.interest = note.record.weight.min(10.0) * (0.15 + rarity);
        }
        annals
    }

    fn take_in(&mut self, cascade: &Cascade, count: u32, is_shown: &impl Fn(Key) -> bool) {
        let (world, base, mut id) = (self.world, self.firings.len() as u32, cascade.start.records);
        let schema = &world.story.0.program.schema;
        for (at, node) in cascade.nodes.iter().enumerate() {
            let parent = match node.origin {
                // That one thing led to another in secret is a secret.
                _ if node.secret && !self.secrets => None,
                Origin::Schedule => {
                    self.firings.binary_search_by_key(&node.cause, |it| it.offset).ok().map(|it| it as u32)
                }
                _ => (at > 0).then_some(base + node.parent),
            };
            self.firings.push(Cause { offset: node.offset, parent });
        }
        for &(at, ref deed) in &cascade.deeds {
            let node = &cascade.nodes[at as usize];
            match *deed {
                Raw::Record { template, values } => {
                    id += 1;
                    let whole = world.bare_record(template, values, (node.rule, node.secret));
                    let weight = whole.weight() as f32;
                    let record = Cited { id, weight, secret: weight > 0.0 && whole.is_secret() };
                    if weight <= 0.0 || record.secret && !self.secrets {
                        continue;
                    }
                    let (first, place) = (self.named.len(), self.notes.len() as u32);
                    whole.for_participants(|ty, row| {
                        let notes = is_shown(key(ty, row)).then(|| self.mentions.entry(key(ty, row)).or_default());
                        if let Some(notes) = notes.filter(|notes| notes.last() != Some(&place)) {
                            notes.push(place);
                            self.named.push(key(ty, row));
                        }
                    });
                    let (named, kind) = (first as u32..self.named.len() as u32, Amends::split(template).0 as u32);
                    let (year, firing) = (node.year, base + at);
                    self.notes.push(Note { record, year, kind, interest: 0.0, named, firing, cascade: count });
                }
                Raw::Changed(prop, row, value) => {
                    let declared = &schema.props[prop.index()];
                    let Type::Entity(ty) = declared.ty else { continue };
                    let (owner, to) = (key(declared.owner, row), if value == 0 { 0 } else { key(ty, value as Row) });
                    if !declared.internal
                        && (self.secrets || !schema.is_secret(prop))
                        && is_shown(owner)
                        && (to == 0 || is_shown(to))
                    {
                        let (year, place) = (node.year, self.notes.len() as u32);
                        self.handovers.push(Handover { prop, owner, to, year, notes: 0..0, place });
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn schema(&self) -> &'w Schema {
        &self.world.story.0.program.schema
    }

    pub(super) fn named(&self, note: u32) -> &[Key] {
        let range = &self.notes[note as usize].named;
        &self.named[range.start as usize..range.end as usize]
    }

    pub(super) fn of(&self, entity: Key) -> &[u32] {
        self.mentions.get(&entity).map_or(&[], |notes| notes)
    }

    pub(super) fn interest(&self, note: u32) -> f32 {
        self.notes[note as usize].interest
    }

    pub(super) fn is_singleton(&self, entity: Key) -> bool {
        self.schema().types[unkey(entity).0.index()].singleton
    }

    /// Whether it is of a type that lives and dies, or has parents.
    pub(super) fn is_being(&self, entity: Key) -> bool {
        let ty = &self.schema().types[unkey(entity).0.index()];
        ty.roles.alive.or(ty.roles.dead).or(ty.roles.died).is_some() || !ty.parents.is_empty()
    }

    /// Whether it is of a type that has parents, as people do and realms do not.
    pub(super) fn has_kin(&self, entity: Key) -> bool {
        !self.schema().types[unkey(entity).0.index()].parents.is_empty()
    }

    /// The year of a death that the reader may know of.
    pub(super) fn death(&self, entity: Key) -> Option<i64> {
        let ((ty, row), schema) = (unkey(entity), self.schema());
        let roles = schema.types[ty.index()].roles;
        let is_shown =
            self.secrets || [roles.alive, roles.dead, roles.died].iter().flatten().all(|&it| !schema.is_secret(it));
        is_shown.then(|| self.world.life_of(ty, row).died)?
    }

    /// The note that tells of that death: the last of its year about the entity.
    pub(super) fn end(&self, entity: Key) -> Option<u32> {
        let (death, own, year) = (self.death(entity)?, self.of(entity), |note: u32| self.notes[note as usize].year);
        own[..own.partition_point(|&note| year(note) <= death)].last().copied().filter(|&note| year(note) == death)
    }

    /// The handovers of each reference.
    pub(super) fn lines(&self) -> impl Iterator<Item = &[Handover]> {
        self.handovers.chunk_by(|a, b| (a.prop, a.owner) == (b.prop, b.owner))
    }

    /// The note that tells of a handover: the best of its cascade about one entity, and if it can be about the other.
    pub(super) fn telling(&self, handover: &Handover, about: Key, other: Key) -> Option<u32> {
        /// A cascade may be a whole year of a world.
        const NEAR: u32 = 12;
        let from = handover.notes.start.max(handover.place.saturating_sub(NEAR));
        let near = (from..handover.notes.end.min(handover.place + NEAR)).filter(|&at| self.named(at).contains(&about));
        let merit = |at: u32| {
            let (is_after, distance) = (at >= handover.place, at.abs_diff(handover.place));
            (self.named(at).contains(&other), is_after, std::cmp::Reverse(distance))
        };
        near.max_by_key(|&at| merit(at))
    }

    /// Those whom some notes name, the most often named first.
    pub(super) fn company(&self, notes: &[u32]) -> Vec<Key> {
        let mut all = Map::<Key, f32>::default();
        for &note in notes {
            let named = self.named(note).iter().filter(|&&it| !self.is_singleton(it));
            named.for_each(|&it| *all.entry(it).or_default() += 1.0 + self.interest(note));
        }
        let mut all = Vec::from_iter(all);
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all.into_iter().map(|(entity, _)| entity).collect()
    }

    /// What each of some notes adds to those of its kind before it.
    fn news(&self, notes: &[u32]) -> Vec<f32> {
        let mut kinds = Map::<u32, f32>::default();
        let news = notes.iter().map(|&at| {
            let share = kinds.entry(self.notes[at as usize].kind).or_insert(1.0);
            self.interest(at) * std::mem::replace(share, *share * AGAIN)
        });
        news.collect()
    }

    /// How much there is to read in some notes. All in one cascade is an incident and all of one kind a list, and less of a tale.
    pub(super) fn worth(&self, notes: &[u32]) -> f64 {
        let cascades =
            notes.chunk_by(|&a, &b| self.notes[a as usize].cascade == self.notes[b as usize].cascade).count();
        let kinds = Set::from_iter(notes.iter().map(|&note| self.notes[note as usize].kind)).len();
        let breadth = [0.0, 0.45, 0.8, 1.0][cascades.min(3)] * [0.0, 0.55, 0.72, 1.0][kinds.min(3)];
        ranking::weight(self.news(notes).into_iter()) * breadth
    }

    /// Cuts notes down to a tale: the first, the last, those to keep, and the most remarkable of the rest, with no
    /// more of one kind than a reader can bear. Those to keep are in order.
    pub(super) fn abridged(&self, notes: &[u32], keep: &[u32]) -> Vec<u32> {
        if notes.len() <= SHORTEST {
            return notes.into();
        }
        let is_kept =
            |note: &u32| [notes[0], notes[notes.len() - 1]].contains(note) || keep.binary_search(note).is_ok();
        let mut ranked = Vec::from_iter(notes.iter().zip(self.news(notes)).map(|(it, news)| (is_kept(it), news, *it)));
        ranked.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        let mut kept = vec![];
        for (is_kept, _, at) in ranked {
            let note = &self.notes[at as usize];
            let alike = kept.iter().filter(|&&it| self.notes[it as usize].kind == note.kind).count();
            let is_welcome = is_kept || kept.len() < SHORTEST || alike < if note.record.weight > 1.0 { 3 } else { 2 };
            kept.extend((is_welcome && kept.len() < LONGEST).then_some(at));
        }
        kept.sort();
        kept
    }
}

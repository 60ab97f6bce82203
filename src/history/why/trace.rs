//! Follows causes through the ledger. It is a loop, since a chain may be as long as the history.

use super::author::Author;
use super::places::Places;
use super::{Act, Deed, Explanation, Gap, Step, Subject};
use crate::history::changes::written;
use crate::history::index::Position;
use crate::history::{Cause, Change, Edit, Entity, Firing, History, Record};
use crate::maps::Map;
use crate::program::{ExprKind, PropId, RuleId, RuleKind, Schema};
use crate::world::ledger::{Offset, Origin, Raw};
use crate::world::prose::Amends;
use crate::world::table::Row;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const DEEDS_SHOWN: usize = 8;
const RECORDS_SHOWN: usize = 3;

pub(super) struct Tracer<'a> {
    world: &'a History,
    places: Places<'a>,
    /// The entities that the chain has met.
    concerned: BTreeSet<Entity>,
    /// The offsets of the changes to each property of the entities that have been looked up.
    writes: BTreeMap<Entity, BTreeMap<PropId, Vec<Offset>>>,
}

/// The firing that made an entry, the one that led to that, and so on, each with its rule.
fn chain(world: &History, entry: Offset) -> Vec<(Offset, RuleId)> {
    let maker = |entry: Offset| world.entry(entry).map(|(position, _)| position.firing);
    let (mut chain, mut next) = (vec![], maker(entry).filter(|_| entry != 0));
    while let Some(firing) = next
        && let Raw::Firing { rule, origin, cause, .. } = world.ledger().at(firing)
    {
        chain.push((firing, rule));
        next = match origin {
            Origin::Calendar => None,
            Origin::Call | Origin::Schedule => Some(cause),
            Origin::Change => maker(cause),
        };
    }
    chain
}

/// Sums up a part of a chain, if it is not empty.
fn gap<'a>(world: &'a History, after: usize, links: &[(Offset, RuleId)]) -> Option<Gap<'a>> {
    let years = (world.firing(links.last()?.0)?.year, world.firing(links[0].0)?.year);
    let mut counts = Map::<_, usize>::default();
    let mut ids: Vec<_> = links.iter().map(|(_, rule)| rule.index()).collect();
    ids.sort_unstable();
    ids.into_iter().for_each(|rule| *counts.entry(world.story.0.code.heads[rule].name.as_str()).or_default() += 1);
    let mut rules = Vec::from_iter(counts);
    rules.sort_by_key(|&(_, steps)| Reverse(steps));
    Some(Gap { after, steps: links.len(), years, rules })
}

impl<'a> Tracer<'a> {
    pub(super) fn new(world: &'a History, concerned: Vec<Entity>) -> Self {
        Tracer { world, places: Places::new(world), concerned: BTreeSet::from_iter(concerned), writes: BTreeMap::new() }
    }

    /// Explains an entry: a record, a change or a creation. 0 is none.
    pub(super) fn explain(mut self, subject: Subject<'a>, entry: Offset, most_steps: usize) -> Explanation<'a> {
        let (world, chain) = (self.world, chain(self.world, entry));
        // The near end tells more than the far one.
        let far = (most_steps / 3).max(1);
        let near = most_steps.saturating_sub(far).max(1).min(chain.len());
        let left_out = near..chain.len().saturating_sub(far).max(near);
        let firing = |at: usize| world.firing(chain[at].0).expect("the chain is of firings");
        let step = |at: usize| {
            let (firing, effect) = (firing(at), at.checked_sub(1).map(firing));
            let deeds = match effect {
                None => (Vec::from_iter(self.deed(&firing, entry, entry)), 0),
                Some(effect) => self.deeds_behind(&firing, &effect),
            };
            self.step(firing, deeds, entry)
        };
        let steps = (0..near).chain(left_out.end..chain.len()).map(step).collect();
        Explanation { world, subject, steps, gap: gap(world, near, &chain[left_out]) }
    }

    /// The offsets of the changes to one property, in order.
    pub(super) fn writes(&mut self, prop: PropId, row: Row) -> &[Offset] {
        let (world, story) = (self.world, &self.world.story.0);
        let entity = Entity::new(story, story.program.schema.props[prop.index()].owner, row);
        let by_property = self.writes.entry(entity).or_insert_with_key(|entity| {
            let mut found = BTreeMap::<_, Vec<_>>::new();
            for offset in world.change_offsets(entity) {
                found.entry(written(&world.ledger().at(offset)).expect("it is a change").0).or_default().push(offset);
            }
            found
        });
        by_property.get(&prop).map_or(&[], Vec::as_slice)
    }

    /// The change from before the write at `first` to after the one at `last`.
    pub(super) fn change(&mut self, first: Offset, last: Offset) -> Option<Change<'a>> {
        let ledger = self.world.ledger();
        let (prop, row, _) = written(&ledger.at(first))?;
        let writes = self.writes(prop, row);
        let before = writes[..writes.partition_point(|&offset| offset < first)].last();
        let old = before.and_then(|&offset| written(&ledger.at(offset))).map_or(0, |(.., value)| value);
        self.world.change(last, old)
    }

    /// What the firing did with the entry at `last`. A change counts from before the write at `first`.
    fn deed(&mut self, firing: &Firing, first: Offset, last: Offset) -> Option<Deed<'a>> {
        let (story, entry) = (&self.world.story.0, self.world.ledger().at(last));
        let act = match entry {
            Raw::Record { template, .. } => {
                return Some(Deed {
                    act: Act::Recorded,
                    places: vec![story.code.templates[Amends::split(template).0].span],
                });
            }
            Raw::Created(ty, row, _) => Act::Created(Entity::new(story, ty, row)),
            _ => Act::Changed(self.change(first, last)?),
        };
        Some(Deed { act, places: self.places.of_entry(firing, &entry) })
    }

    /// What a firing did that made another run, and how much more of it there is.
    fn deeds_behind(&mut self, firing: &Firing, effect: &Firing) -> (Vec<Deed<'a>>, usize) {
        let (act, places) = match (effect.cause, Author::of(self.world, effect)) {
            (Cause::Change(entry), author) => return self.watched(firing, author, entry),
            (Cause::Schedule(_), _) => (Act::Scheduled, self.places.of_block(firing, effect.block)),
            _ => {
                let calls_it = |author: Author, e: &ExprKind| matches!(*e, ExprKind::Fire(rule, ..) if author.program.rules[rule.index()].name == effect.rule);
                (Act::Called, self.places.find(firing, calls_it))
            }
        };
        (vec![Deed { act, places }], 0)
    }

    /// The part of a firing's changeset that a trigger watches. `first` is its first entry for the trigger's entity.
    fn watched(&mut self, firing: &Firing, trigger: Option<Author>, first: Offset) -> (Vec<Deed<'a>>, usize) {
        let (world, story) = (self.world, &self.world.story.0);
        let (ty, row) = match world.ledger().at(first) {
            Raw::Created(ty, row, _) => (ty, row),
            // Setting the clock leaves no change, so the cause is the firing itself.
            entry => written(&entry)
                .map_or((Schema::TIME, 1), |(prop, row, _)| (story.program.schema.props[prop.index()].owner, row)),
        };
        let (ty, created, watched) = match trigger.map(|author| (author, &author.rule.kind)) {
            Some((author, RuleKind::Trigger(it))) => {
                (author.ty(it.ty), it.created, it.watched.iter().map(|&it| author.prop(it)).collect())
            }
            _ => (ty, matches!(world.ledger().at(first), Raw::Created(..)), vec![]),
        };
        self.concerned.insert(Entity::new(story, ty, row));
        if created {
            return (Vec::from_iter(self.deed(firing, first, world.dates(ty, row).created)), 0);
        }
        // For each property, or each member of a set: the first write, the last, and whether their number is odd.
        let mut net = Map::<_, (Offset, Offset, bool)>::default();
        for (Position { offset, .. }, entry) in own_entries(world, firing.id, first) {
            if let Some((prop, of, value)) = written(&entry)
                && let declared = &story.program.schema.props[prop.index()]
                && (declared.owner, of) == (ty, row)
                && (watched.is_empty() || watched.contains(&prop))
            {
                let (_, last, odd) = net.entry((prop, declared.is_set.then_some(value))).or_insert((offset, 0, false));
                (*last, *odd) = (offset, !*odd);
            }
        }
        let lasts = net.iter().map(|(&key, &(_, last, odd))| (key, (last, last, odd))).collect();
        net.retain(|&(_, member), &mut (first, last, odd)| match member {
            Some(_) => odd,
            None => self.change(first, last).is_some_and(|it| !matches!(it.edit, Edit::Set { old, new } if old == new)),
        });
        // A trigger that has seen the earlier writes fires for the later ones, though these put all back.
        if net.is_empty() {
            net = lasts;
        }
        let shown = net.values().take(DEEDS_SHOWN);
        let mut deeds: Vec<_> = shown.filter_map(|&(first, last, _)| self.deed(firing, first, last)).collect();
        if deeds.is_empty() {
            let places = self.places.find(firing, |_, e| matches!(e, ExprKind::Set(_, Schema::YEAR, _)));
            deeds.push(Deed { act: Act::SetClock, places });
        }
        (deeds, net.len().saturating_sub(DEEDS_SHOWN))
    }

    /// `subject` is the entry being explained, which is no record on the way.
    fn step(&self, firing: Firing<'a>, (deeds, more_deeds): (Vec<Deed<'a>>, usize), subject: Offset) -> Step<'a> {
        let world = self.world;
        let others = own_entries(world, firing.id, firing.id).filter(|(position, _)| position.offset != subject);
        let concerns = |record: &Record| record.entities().iter().any(|entity| self.concerned.contains(entity));
        let (mut first, mut concerning, mut count) = (vec![], vec![], 0);
        for record in others.filter_map(|(position, entry)| world.as_record(position, &entry)) {
            count += 1;
            first.extend((count <= RECORDS_SHOWN).then_some(record));
            concerning.extend((concerning.len() < RECORDS_SHOWN && concerns(&record)).then_some(record));
        }
        let records = if count <= RECORDS_SHOWN { first } else { concerning };
        Step { firing, deeds, more_deeds, more_records: count - records.len(), records, reads: vec![], more_reads: 0 }
    }
}

/// The entries of a firing from one of them on, without those of the events that it called.
pub(super) fn own_entries(world: &History, firing: Offset, from: Offset) -> impl Iterator<Item = (Position, Raw<'_>)> {
    let mut running = firing;
    let unfinished = move |(position, entry): &(Position, Raw)| {
        let goes_on = match *entry {
            Raw::Firing { origin, .. } if position.offset != firing => match origin {
                Origin::Call => true,
                // A trigger runs when its cause has ended, so this one is over unless it waits for a callee.
                Origin::Change => running != firing,
                Origin::Calendar | Origin::Schedule => false,
            },
            Raw::Resume(resumed) => resumed >= firing,
            _ => true,
        };
        running = position.firing;
        goes_on
    };
    world.read_from(from).take_while(unfinished).filter(move |(position, _)| position.firing == firing)
}

//! Follows causes through the ledger. It is a loop, since a chain may be as long as the history.

use super::places::Places;
use super::{Act, Deed, Explanation, Gap, Step, Subject};
use crate::history::changes::written;
use crate::history::index::Position;
use crate::history::{Cause, Change, Edit, Entity, Firing, Record, World};
use crate::maps::Map;
use crate::program::{ExprKind, PropId, RuleId, RuleKind, Schema, Trigger};
use crate::world::ledger::{Offset, Origin, Raw};
use crate::world::table::Row;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const DEEDS_SHOWN: usize = 8;
const RECORDS_SHOWN: usize = 3;

pub(super) struct Tracer<'a> {
    world: &'a World,
    places: Places<'a>,
    /// The entities that the chain has met.
    concerned: BTreeSet<Entity>,
    /// The offsets of the changes to each property of the entities that have been looked up.
    writes: BTreeMap<Entity, BTreeMap<PropId, Vec<Offset>>>,
}

/// The firing that made an entry, the one that led to that, and so on, each with its rule.
fn chain(world: &World, entry: Offset) -> Vec<(Offset, RuleId)> {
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
fn gap<'a>(world: &'a World, after: usize, links: &[(Offset, RuleId)]) -> Option<Gap<'a>> {
    let years = (world.firing(links.last()?.0)?.year, world.firing(links[0].0)?.year);
    let mut rules: Vec<_> = world.story.0.program.rules.iter().map(|rule| (rule.name.as_str(), 0)).collect();
    links.iter().for_each(|(_, rule)| rules[rule.index()].1 += 1);
    rules.retain(|&(_, steps)| steps > 0);
    rules.sort_by_key(|&(_, steps)| Reverse(steps));
    Some(Gap { after, steps: links.len(), years, rules })
}

impl<'a> Tracer<'a> {
    pub(super) fn new(world: &'a World, concerned: Vec<Entity>) -> Self {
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
                return Some(Deed { act: Act::Recorded, places: vec![story.code.templates[template as usize].span] });
            }
            Raw::Created(ty, row, _) => Act::Created(Entity::new(story, ty, row)),
            _ => Act::Changed(self.change(first, last)?),
        };
        Some(Deed { act, places: self.places.of_entry(firing, &entry) })
    }

    /// What a firing did that made another run, and how much more of it there is.
    fn deeds_behind(&mut self, firing: &Firing, effect: &Firing) -> (Vec<Deed<'a>>, usize) {
        let (act, places) = match (effect.cause, &self.world.story.0.program.rules[effect.rule_id.index()].kind) {
            (Cause::Change(entry), RuleKind::Trigger(trigger)) => return self.watched(firing, trigger, entry),
            (Cause::Schedule(_), _) => {
                let is_the_block = |block| effect.routine.is_none_or(|routine| routine == block);
                let fits = |e: &ExprKind| matches!(*e, ExprKind::Schedule { block, .. } if is_the_block(block));
                (Act::Scheduled, self.places.find(firing, fits))
            }
            _ => (
                Act::Called,
                self.places.find(firing, |e| matches!(*e, ExprKind::Fire(rule, ..) if rule == effect.rule_id)),
            ),
        };
        (vec![Deed { act, places }], 0)
    }

    /// The part of a firing's changeset that a trigger watches. `first` is its first entry for the trigger's entity.
    fn watched(&mut self, firing: &Firing, trigger: &Trigger, first: Offset) -> (Vec<Deed<'a>>, usize) {
        let (world, story) = (self.world, &self.world.story.0);
        let row = match world.ledger().at(first) {
            Raw::Created(_, row, _) => row,
            // Setting the clock leaves no change, so the cause is the firing itself.
            entry => written(&entry).map_or(1, |(_, row, _)| row),
        };
        self.concerned.insert(Entity::new(story, trigger.ty, row));
        if trigger.created {
            return (Vec::from_iter(self.deed(firing, first, world.dates(trigger.ty, row).created)), 0);
        }
        // For each property, or each member of a set: the first write, the last, and whether their number is odd.
        let mut net = Map::<_, (Offset, Offset, bool)>::default();
        for (Position { offset, .. }, entry) in own_entries(world, firing.id, first) {
            if let Some((prop, of, value)) = written(&entry)
                && let declared = &story.program.schema.props[prop.index()]
                && (declared.owner, of) == (trigger.ty, row)
                && (trigger.watched.is_empty() || trigger.watched.contains(&prop))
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
            let places = self.places.find(firing, |e| matches!(e, ExprKind::Set(_, Schema::YEAR, _)));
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
        Step { firing, deeds, more_deeds, more_records: count - records.len(), records }
    }
}

/// The entries of a firing from one of them on, without those of the events that it called.
pub(super) fn own_entries(world: &World, firing: Offset, from: Offset) -> impl Iterator<Item = (Position, Raw<'_>)> {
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

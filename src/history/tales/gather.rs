//! A tale's text and its secrecy, from the cascades of its steps. Each cascade is read once, however many tales it is in.

use super::cascade::Cascade;
use super::lobby::Thread;
use super::{Cited, Draft, Key, key};
use crate::history::{History, Roster};
use crate::program::{Awaited, Tale, Type};
use crate::world::ledger::{Arguments, Raw};
use crate::world::table::Row;

/// Stands for any entity, or none: every record has a mention of it.
const ANY: Key = 0;

/// That a record names an entity, or with the id 0 that a secret property of it or about it was written.
#[derive(Clone, Copy)]
struct Mention {
    entity: Key,
    /// The number of its firing, from [`Cascade::subtrees`].
    firing: u32,
    record: Cited,
}

#[derive(Default)]
struct Mentions {
    /// By entity, and then by firing.
    all: Vec<Mention>,
    subtrees: Vec<(u32, u32)>,
    /// The places of the firings that made a record which has been revealed since.
    revealed: Vec<u32>,
}

impl Mentions {
    fn read(&mut self, world: &History, cascade: &Cascade) {
        let (schema, mut id) = (&world.story.0.program.schema, cascade.start.records);
        self.all.clear();
        self.revealed.clear();
        cascade.subtrees(&mut self.subtrees);
        for &(at, ref deed) in &cascade.deeds {
            let (node, firing) = (&cascade.nodes[at as usize], self.subtrees[at as usize].0);
            match *deed {
                Raw::Record { template, values } => {
                    id += 1;
                    let whole = world.bare_record(template, values, (node.rule, node.secret));
                    let record = Cited { id, weight: whole.weight() as f32, secret: whole.is_secret() };
                    self.all.push(Mention { entity: ANY, firing, record });
                    whole.for_participants(|ty, row| self.all.push(Mention { entity: key(ty, row), firing, record }));
                    self.revealed.extend((whole.amends.is_secret == Some(false)).then_some(at));
                }
                Raw::Changed(prop, row, value) | Raw::Added(prop, row, value) if schema.is_secret(prop) => {
                    let declared = &schema.props[prop.index()];
                    let other = if let Type::Entity(ty) = declared.ty { key(ty, value as Row) } else { ANY };
                    let record = Cited { id: 0, weight: 0.0, secret: true };
                    self.all.extend([ANY, key(declared.owner, row), other].map(|entity| Mention {
                        entity,
                        firing,
                        record,
                    }));
                }
                _ => {}
            }
        }
        self.all.sort_unstable_by_key(|it| (it.entity, it.firing));
    }

    /// Those of an entity in the cascade of the firing at a place.
    fn of(&self, entity: Key, node: u32) -> &[Mention] {
        let (first, end) = self.subtrees[node as usize];
        let place = |firing| self.all.partition_point(|it| (it.entity, it.firing) < (entity, firing));
        &self.all[place(first)..place(end)]
    }

    /// Whether a run of an event, or the part in it of one that a step heeds, is known only through secrets.
    fn hide(&self, world: &History, cascade: &Cascade, at: u32, heeds: &[usize]) -> bool {
        let node = &cascade.nodes[at as usize];
        let parameters = &world.story.0.code.heads[node.rule.index()].parameters;
        let is_hidden = |entity| {
            let all = self.of(entity, at);
            !all.is_empty() && all.iter().all(|it| it.record.secret)
        };
        let is_revealed = self.revealed.contains(&at);
        let hides_argument = |&place: &usize| {
            let row = node.arguments.values[place] as Row;
            node.arguments.secret & Arguments::bit(place) != 0 && !is_revealed
                || matches!(parameters[place].1, Type::Entity(ty) if row != 0 && is_hidden(key(ty, row)))
        };
        node.secret && !is_revealed || is_hidden(ANY) || heeds.iter().any(hides_argument)
    }
}

fn draft(world: &History, tale: &Tale, thread: Thread, roster: &Roster) -> Draft {
    let schema = &world.story.0.program.schema;
    let is_open = thread.moments.len() < tale.steps.len();
    let caption = tale.heading.as_ref().filter(|_| is_open).unwrap_or(&tale.title);
    let (mut cast, mut secret) = (Vec::with_capacity(thread.roles.len()), tale.turns_on_secret || caption.reads_secret);
    for (&(_, ty), &bits) in tale.roles.iter().zip(&thread.roles) {
        if let (Type::Entity(ty), row @ 1..) = (ty, bits as Row) {
            cast.extend(Some(key(ty, row)).filter(|it| !cast.contains(it)));
            secret |= schema.secrecy(ty)[1] || roster.number(ty, row).is_none();
        }
    }
    let (from, to) = (thread.moments[0].sight.year, thread.last().sight.year);
    secret |= tale.queried.iter().any(|&ty| !roster.knows_all(ty));
    secret |= thread.moments.iter().any(|moment| moment.is_unseen);
    Draft { shape: thread.shape, from, to, cast, records: vec![], secret, matter: super::Matter::Matched(thread) }
}

pub(super) fn gather(world: &History, threads: impl Iterator<Item = Thread>, roster: &Roster) -> Vec<Draft> {
    let tales = &world.story.0.program.tales;
    let (mut steps, mut drafts) = (vec![], vec![]);
    for (at, thread) in (0_u32..).zip(threads) {
        steps.extend((0_u32..).zip(&thread.moments).map(|(step, moment)| (moment.cascade.offset, at, step)));
        drafts.push(draft(world, &tales[thread.shape as usize], thread, roster));
    }
    steps.sort_unstable_by_key(|&(offset, ..)| offset);
    let (mut cascade, mut mentions, mut known) = (Cascade::default(), Mentions::default(), None);
    for (offset, at, step) in steps {
        let draft = &mut drafts[at as usize];
        let super::Matter::Matched(thread) = &draft.matter else { unreachable!("it was made of a thread") };
        let moment = thread.moments[step as usize];
        if known.replace(offset) != Some(offset) {
            cascade.read(world.ledger(), moment.cascade);
            mentions.read(world, &cascade);
        }
        let node = cascade.owner(moment.sight.firing);
        for &entity in if draft.cast.is_empty() { &[ANY][..] } else { &draft.cast } {
            draft.records.extend(mentions.of(entity, node).iter().map(|it| it.record).filter(|it| it.id != 0));
        }
        let pattern = &tales[thread.shape as usize].steps[step as usize].patterns[0];
        draft.secret |=
            matches!(pattern.awaits, Awaited::Event(_)) && mentions.hide(world, &cascade, node, &pattern.heeds);
    }
    for draft in &mut drafts {
        draft.records.sort_unstable_by_key(|record| record.id);
        draft.records.dedup_by_key(|record| record.id);
    }
    drafts
}

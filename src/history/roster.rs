//! Which entities players know of, and by what numbers. It is read from the history, so a run pays nothing for it.

use super::{Entity, History, Link, Position, Record};
use crate::compile::op::Op;
use crate::maps::Map;
use crate::program::{EntityType, PropId, Schema, Stance, Type, TypeId};
use crate::story::Story;
use crate::world::ledger::{Offset, Raw};
use crate::world::table::Row;

/// The entities that players know of.
///
/// One that was created in secret is unknown until a public record names it, or a public property of one that is known.
/// Each type is numbered in the order of becoming known, which leaves no gap, and changes no number as a world goes on.
/// The default knows all, by their own ids.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// By type. It is empty if nothing was created in secret.
    types: Vec<Numbers>,
}

#[derive(Clone, Debug, Default)]
struct Numbers {
    /// By row, less 1. It is 0 for one that is unknown.
    of_rows: Vec<u32>,
    /// By number, less 1.
    rows: Vec<Row>,
}

type Key = (TypeId, Row);

/// A roster part of the way through a history.
#[derive(Default)]
pub(super) struct GrowingRoster {
    roster: Roster,
    position: Position,
    /// What the public properties of each unknown entity refer to.
    held: Map<Key, Vec<(PropId, Key)>>,
}

impl GrowingRoster {
    /// For a story that creates nothing in secret it reads nothing.
    pub(super) fn new(world: &History) -> GrowingRoster {
        let (types, mut it) = (&world.story.0.program.schema.types, GrowingRoster::default());
        if world.story.creates_in_secret() {
            it.begin(types);
        }
        it
    }

    fn begin(&mut self, types: &[EntityType]) {
        self.roster.types = vec![Numbers::default(); types.len()];
        (0..).map(TypeId).zip(types).filter(|it| it.1.has_first).for_each(|it| self.create((it.0, 1), false));
    }

    /// Reads up to the start of a cascade, or the end of the ledger.
    pub(super) fn catch_up(&mut self, world: &History, end: Offset) -> &Roster {
        let (schema, end) = (&world.story.0.program.schema, if self.roster.types.is_empty() { 0 } else { end });
        for (position, entry) in self.position.read(world.ledger()).take_while(|it| it.0.offset < end) {
            self.position = position;
            match entry {
                Raw::Created(ty, row, secret) => self.create((ty, row), secret),
                Raw::Changed(prop, row, value) | Raw::Added(prop, row, value) => {
                    self.write(schema, (prop, row, value), true)
                }
                Raw::Removed(prop, row, member) => self.write(schema, (prop, row, member), false),
                _ => {
                    let public = world.as_record(position, &entry).filter(|record| !record.is_secret());
                    public.into_iter().for_each(|record| record.for_named(|ty, row| self.reveal((ty, row))));
                }
            }
        }
        self.position.offset = end;
        &self.roster
    }

    fn create(&mut self, (ty, row): Key, secret: bool) {
        if row as usize > self.roster.types[ty.index()].of_rows.len() {
            self.roster.types[ty.index()].of_rows.push(0);
            if !secret {
                self.reveal((ty, row));
            }
        }
    }

    fn is_known(&self, (ty, row): Key) -> bool {
        row == 0 || self.roster.types[ty.index()].of_rows[row as usize - 1] != 0
    }

    fn reveal(&mut self, entity: Key) {
        let mut pending = Vec::from_iter((!self.is_known(entity)).then_some(entity));
        while let Some((ty, row)) = pending.pop() {
            if !self.is_known((ty, row)) {
                let Numbers { of_rows, rows } = &mut self.roster.types[ty.index()];
                rows.push(row);
                of_rows[row as usize - 1] = rows.len() as u32;
                pending.extend(self.held.swap_remove(&(ty, row)).into_iter().flatten().rev().map(|(_, held)| held));
            }
        }
    }

    fn write(&mut self, schema: &Schema, (prop, row, value): (PropId, Row, u64), holds: bool) {
        let declared = &schema.props[prop.index()];
        let (Type::Entity(ty), false) = (declared.ty, schema.is_secret(prop)) else { return };
        let (owner, target) = ((declared.owner, row), (ty, value as Row));
        if !self.is_known(owner) {
            let held = self.held.entry(owner).or_default();
            if !holds || !declared.is_set {
                held.retain(|&(by, known)| by != prop || declared.is_set && known != target);
            }
            held.extend(holds.then_some((prop, target)));
        } else if holds {
            self.reveal(target);
        }
    }
}

impl Story {
    /// Whether a world of it may hold entities that players do not know of, in types that they do.
    pub fn creates_in_secret(&self) -> bool {
        let (schema, code) = (&self.0.program.schema, &self.0.code);
        let fires_unseen = code.watchers.iter().flat_map(|it| &it.on_changed).any(|it| !it.secrets.is_empty());
        self.saved().is_some()
            || code.ops.iter().any(|op| match *op {
                Op::Create { ty, stance, .. } if !schema.types[ty.index()].secret => {
                    stance == Stance::Secret || stance == Stance::Plain && fires_unseen
                }
                _ => false,
            })
    }
}

impl History {
    /// The entities that players know of, if the history is kept.
    pub fn roster(&self) -> Roster {
        self.roster_before(self.ledger().end())
    }

    pub(crate) fn roster_before(&self, end: Offset) -> Roster {
        let schema = &self.story.0.program.schema;
        let is_hidden = |raw: Raw| matches!(raw, Raw::Created(ty, _, true) if !schema.types[ty.index()].secret);
        if !self.ledger().entries().any(|(_, raw)| is_hidden(raw)) {
            return Roster::default();
        }
        let mut whole = GrowingRoster::default();
        whole.begin(&schema.types);
        whole.catch_up(self, end);
        whole.roster
    }
}

impl Roster {
    /// The number by which players know an entity, if they do. That its type is not secret is for the caller to see.
    pub fn id(&self, entity: &Entity) -> Option<u32> {
        self.number(entity.ty, entity.row)
    }

    pub(crate) fn number(&self, ty: TypeId, row: Row) -> Option<u32> {
        let Some(numbers) = self.types.get(ty.index()) else { return Some(row) };
        numbers.of_rows.get((row as usize).checked_sub(1)?).copied().filter(|&number| number != 0)
    }

    pub(super) fn knows_all(&self, ty: TypeId) -> bool {
        self.types.get(ty.index()).is_none_or(|numbers| numbers.rows.len() == numbers.of_rows.len())
    }

    /// The rows of a type that are known, in the order of their numbers, unless that is all of them as they are.
    pub(crate) fn rows(&self, ty: TypeId) -> Option<&[Row]> {
        self.types.get(ty.index()).map(|numbers| &*numbers.rows)
    }

    /// An entity's name, with its number as players know it if that is part of it, as in `Lair 2`.
    pub(crate) fn renamed(&self, entity: &Entity, name: &str) -> Option<String> {
        let id = self.id(entity).filter(|&id| id != entity.row)?;
        let (word, number) = name.rsplit_once(' ')?;
        let is_default = word.eq_ignore_ascii_case(entity.type_name()) && number.parse() == Ok(entity.row);
        is_default.then(|| format!("{word} {id}"))
    }

    /// Appends a record's text as UTF-8, with the players' numbers for entities that have no names.
    #[inline]
    pub fn write_text(&self, record: &Record, out: &mut Vec<u8>) {
        if self.types.is_empty() { record.write_text(out) } else { out.extend(self.retell(record).0.as_bytes()) }
    }

    /// Appends a record's date as UTF-8. One that reads a secret, or names an entity that players do not know, gives way
    /// to the year.
    #[inline]
    pub fn write_date(&self, record: &Record, out: &mut Vec<u8>) {
        let is_public = |date: &Record| {
            let mut is_known = true;
            date.for_named(|ty, row| is_known &= self.number(ty, row).is_some());
            is_known && !date.prints_secret()
        };
        match record.dated().filter(is_public) {
            Some(date) => self.write_text(&date, out),
            None => out.extend(itoa::Buffer::new().format(record.year()).as_bytes()),
        }
    }

    /// A record's text for players, with its links.
    pub(crate) fn retell(&self, record: &Record) -> (String, Vec<Link>) {
        let mut bytes = vec![];
        record.write_text(&mut bytes);
        self.renumbered(String::from_utf8(bytes).expect("a record is UTF-8"), record.links())
    }

    /// With the players' numbers in the default names that it links.
    pub(super) fn renumbered(&self, mut text: String, mut links: Vec<Link>) -> (String, Vec<Link>) {
        for at in 0..if self.types.is_empty() { 0 } else { links.len() } {
            let Link { range, entity } = links[at].clone();
            let is_repeat = at > 0 && links[at - 1] == links[at];
            let Some(name) = self.renamed(&entity, &text[range.clone()]).filter(|_| !is_repeat) else { continue };
            text.replace_range(range.clone(), &name);
            for end in links.iter_mut().flat_map(|link| [&mut link.range.start, &mut link.range.end]) {
                *end = if *end >= range.end {
                    *end - range.len() + name.len()
                } else {
                    (*end).min(range.start + name.len())
                };
            }
        }
        (text, links)
    }
}

//! From a ledger to a log.

use serde::Serialize;

use super::legend::{Saved, SavedRule, SavedTemplate};
use super::{Log, NEW_TEXT, OWN_TEXT, op};
use crate::compile::Loaded;
use crate::maps::{Map, Set};
use crate::program::{PropId, Type, TypeId};
use crate::save::format::Packed;
use crate::save::shape::Numbers;
use crate::save::values::{Marked, Spelling};
use crate::words::Text;
use crate::world::ledger::{Offset, Origin, Packing, Raw};
use crate::world::prose::{INLINE, Piece, print_inline};
use crate::world::ranks::Ranks;
use crate::world::table::Row;
use crate::world::{Store, pages};

/// Where the epoch that a world is in begins.
#[derive(Clone, Default)]
pub(crate) struct Opening {
    pub offset: Offset,
    /// The number of its first entry.
    pub entry: u32,
    /// The numbers of the firings before it that scheduled a block which ran in it, or still waits.
    pub causes: Map<Offset, u32>,
}

/// Tells the number of the entry at an offset.
pub(in crate::save) struct Entries<'a> {
    opening: &'a Opening,
    /// The starts of the epoch's entries, counted from its first.
    starts: Ranks,
}

impl Entries<'_> {
    fn next(&self) -> u32 {
        self.opening.entry + self.starts.count()
    }

    /// For an offset at which none starts, the number of the next.
    #[inline]
    pub(in crate::save) fn number(&self, offset: Offset) -> u32 {
        let Some(at) = offset.checked_sub(self.opening.offset) else { return self.opening.causes[&offset] };
        self.opening.entry + self.starts.below(at)
    }
}

#[derive(Default)]
struct Stream(Vec<u8>);

impl Stream {
    /// With room for what so many words of the ledger usually give. It spares a save most of its page faults.
    fn for_words(words: u32) -> Stream {
        let mut bytes = vec![];
        pages::reserve(&mut bytes, words as usize / 2 * 3);
        Stream(bytes)
    }

    fn put(&mut self, value: impl Serialize) {
        self.0 = postcard::to_extend(&value, std::mem::take(&mut self.0)).expect("every length is known");
    }

    /// As `put`, which copies each number from a buffer, and would take most of the time of a save.
    #[inline(always)]
    fn unsigned(&mut self, value: impl Into<u64>) {
        let mut value = value.into();
        // The length is too hard to predict for a branch.
        if value < 1 << 21 {
            let (low, second, third) = (value as u32, u32::from(value >= 1 << 7), u32::from(value >= 1 << 14));
            let spread = low & 0x7f | (low & 0x3f80) << 1 | low >> 14 << 16 | second << 7 | third << 15;
            let end = self.0.len() + (1 + second + third) as usize;
            self.0.extend_from_slice(&spread.to_le_bytes());
            return self.0.truncate(end);
        }
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    #[inline(always)]
    fn signed(&mut self, value: i64) {
        self.unsigned((value << 1 ^ value >> 63) as u64);
    }
}

struct Writer<'a> {
    story: &'a Loaded,
    numbers: &'a Numbers,
    spelling: Spelling<'a>,
    ops: Stream,
    rows: Stream,
    values: Stream,
    text: Stream,
    /// By type: the entity that was named last.
    named: Vec<Row>,
    rules: Set<SavedRule>,
    /// By rule: the places in `rules` of it, and of the blocks under it.
    rule_places: Vec<Vec<(Option<u32>, u32)>>,
    templates: Set<SavedTemplate>,
    /// By template: its place in `templates`, if it has one.
    template_places: Vec<Option<u32>>,
    page: (Text, Marked),
}

/// The log of a world's present epoch.
pub(in crate::save) fn write<'a>(
    story: &Loaded,
    store: &Store,
    numbers: &Numbers,
    opening: &'a Opening,
) -> (Log, Entries<'a>) {
    let (text, rules, templates, page) = Default::default();
    let [ops, rows, values] = [store.ledger.end() - opening.offset; 3].map(Stream::for_words);
    let rule_places = vec![vec![]; story.code.heads.len()];
    let (named, template_places) = (vec![0; store.tables.len()], vec![None; story.code.templates.len()]);
    let spelling = Spelling::new(&store.texts);
    let mut writer = Writer {
        story,
        numbers,
        spelling,
        ops,
        rows,
        values,
        text,
        named,
        rules,
        rule_places,
        templates,
        template_places,
        page,
    };
    let mut entries = Entries { opening, starts: Ranks::default() };
    // A year is written only once something happens in it, so a log starts with every earlier state of itself.
    let (mut new_year, mut year) = (None, 0);
    for (offset, entry) in store.ledger.entries_from(opening.offset) {
        if let Raw::Year(now) = entry {
            new_year = Some(now);
            continue;
        }
        if let Some(now) = new_year.take() {
            writer.ops.unsigned(op::YEAR);
            writer.values.signed(now);
            year = now;
        }
        writer.entry(entry, store, |cause| entries.next() - entries.number(cause));
        entries.starts.add(offset - opening.offset);
    }
    let Writer { ops, rows, values, text, rules, templates, .. } = writer;
    let legend = Packed::of(&Saved { rules: Vec::from_iter(rules), templates: Vec::from_iter(templates) });
    let streams = [ops, rows, values, text].map(|stream| Packed::new(&stream.0));
    (Log { entries: entries.starts.count(), year, legend, streams }, entries)
}

impl Writer<'_> {
    #[inline(always)]
    fn op(&mut self, op: u32, subject: u32) {
        self.ops.unsigned(subject << 3 | op);
    }

    #[inline(always)]
    fn entry(&mut self, entry: Raw, store: &Store, distance: impl Fn(Offset) -> u32) {
        let props = &self.story.program.schema.props;
        match entry {
            Raw::Year(_) => {}
            Raw::Firing { rule, block, secret, origin, cause, arguments } => {
                let places = &mut self.rule_places[rule.index()];
                let place = places.iter().find(|it| it.0 == block).map(|it| it.1).unwrap_or_else(|| {
                    let place = self.rules.insert_full(SavedRule::new(self.story, rule, block, self.numbers)).0 as u32;
                    places.push((block, place));
                    place
                });
                self.op(op::FIRING, place << 3 | u32::from(secret) << 2 | origin as u32);
                self.rows.unsigned(if origin == Origin::Calendar { cause } else { distance(cause) });
                if !arguments.values.is_empty() {
                    self.values.unsigned(arguments.secret);
                    let all = self.story.code.heads[rule.index()].parameters.iter().zip(arguments.values);
                    all.for_each(|(&(_, ty), &bits)| self.value(ty, bits));
                }
            }
            Raw::Resume(firing) => {
                self.op(op::RESUME, 0);
                self.rows.unsigned(distance(firing));
            }
            Raw::Created(ty, row, secret) => {
                self.op(op::CREATED, self.numbers.types[ty.index()] << 1 | u32::from(secret));
                self.named[ty.index()] = row;
            }
            Raw::Changed(prop, row, value) if self.named[props[prop.index()].owner.index()] == row => {
                self.op(op::CHANGED_AGAIN, self.numbers.props[prop.index()]);
                self.value_of(prop, value);
            }
            Raw::Changed(prop, row, value) => {
                self.op(op::CHANGED, self.numbers.props[prop.index()]);
                self.entity(props[prop.index()].owner, row);
                self.value_of(prop, value);
            }
            Raw::Added(prop, row, value) | Raw::Removed(prop, row, value) => {
                self.op(op::MEMBER, self.numbers.props[prop.index()] << 1 | u32::from(matches!(entry, Raw::Added(..))));
                self.entity(props[prop.index()].owner, row);
                self.value_of(prop, value);
            }
            Raw::Record { template, values } => self.record(template as usize, values, store),
        }
    }

    /// `null` is 0, and names nobody.
    #[inline(always)]
    fn entity(&mut self, ty: TypeId, row: Row) {
        let last = &mut self.named[ty.index()];
        let distance = i64::from(row) - i64::from(*last);
        self.rows.signed(if row == 0 { 0 } else { distance + i64::from(distance >= 0) });
        *last = if row == 0 { *last } else { row };
    }

    #[inline(always)]
    fn value_of(&mut self, prop: PropId, packed: u64) {
        let ty = self.story.program.schema.props[prop.index()].ty;
        self.value(ty, Packing::of(ty).unpack(packed));
    }

    #[inline(always)]
    fn value(&mut self, ty: Type, bits: u64) {
        if let Type::Entity(ty) = ty {
            return self.entity(ty, bits as Row);
        }
        let known = self.spelling.met.len();
        let saved = self.spelling.saved(ty, bits, self.numbers);
        match self.spelling.met.get(known) {
            Some(text) => (self.values.signed(NEW_TEXT), self.text.put(text)).0,
            None => self.values.signed(saved),
        }
    }

    fn record(&mut self, id: usize, mut values: &[u64], store: &Store) {
        let template = &self.story.code.templates[id];
        let describe = || self.templates.insert_full(SavedTemplate::new(template, &store.texts, self.numbers)).0 as u32;
        let place = *self.template_places[id].get_or_insert_with(describe);
        self.op(op::RECORD, place);
        let pieces = template.pieces.iter().chain(template.date.iter().flat_map(|date| &date.pieces));
        for &piece in template.weight.is_none().then_some(&Piece::Value(Type::Float)).into_iter().chain(pieces) {
            let ty = match piece {
                Piece::Literal(_) | Piece::Secret => continue,
                Piece::Value(ty) => ty,
                Piece::Mention(ty) => Type::Entity(ty),
            };
            let value = *values.split_off_first().expect("each hole has a value");
            if ty == Type::Text && value & INLINE != 0 {
                let (text, marked) = &mut self.page;
                text.clear();
                values = print_inline(value, values, text);
                marked.hold(text, self.numbers);
                self.values.signed(OWN_TEXT);
                self.text.put(&*marked);
                continue;
            }
            self.value(ty, value);
            if let Piece::Value(Type::Entity(_)) = piece {
                self.value(Type::Text, value >> 32);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Stream;

    #[test]
    fn numbers_are_written_as_postcard_writes_them() {
        let (mut quick, mut plain) = (Stream::default(), Stream::default());
        for value in (0..64).flat_map(|bit| [(1_u64 << bit) - 1, 1 << bit, 0x5555_5555_5555_5555 >> bit]) {
            quick.unsigned(value);
            quick.signed(!value as i64);
            plain.put((value, !value as i64));
        }
        assert_eq!(quick.0, plain.0);
    }
}

//! Making text and records.

use super::fault::{Limit, Trap};
use super::meter::{BYTES_IN_A_STEP, cost};
use super::temps::{Temps, is_temp};
use super::wording::marked;
use super::{Host, Machine};
use crate::compile::Loaded;
use crate::compile::code::Filling;
use crate::compile::op::Reg;
use crate::handles::Record;
use crate::program::{PropId, Type, TypeId};
use crate::words::{Modifier, Position, Text};
use crate::world::Store;
use crate::world::prose::{Page, Piece, Printer, Tag, hold_inline, inline_words, named};
use crate::world::table::Row;
use crate::world::texts::TextId;

/// No piece of a record is longer than this, unless it is a string.
const LONGEST_NUMBER: usize = 32;
/// A record that cannot be longer than this is not measured.
const SHORT_RECORD: usize = 16 * BYTES_IN_A_STEP;

/// The value that a piece is printed from.
#[inline(always)]
fn printable(store: &Store, filling: &Filling, value: u64) -> u64 {
    match filling.piece {
        Piece::Value(Type::Entity(_)) => named(value as Row, store.get(value as Row, filling.name)),
        _ => value,
    }
}

#[inline(always)]
fn print(printer: Printer, store: &Store, temps: &Temps<Text>, filling: &Filling, value: u64, page: &mut Text) {
    match filling.piece {
        Piece::Value(Type::Text) if is_temp(value) => page.push_text(temps.get(value)),
        piece => printer.piece(piece, printable(store, filling, value), page),
    }
}

/// What a text counts for in the limit on its length. Marks with no text must not pile up either.
#[inline(always)]
pub(super) fn length(text: &Text) -> usize {
    text.len().max(size_of_val(text.marks()))
}

#[inline(always)]
pub(super) fn check_length(story: &Loaded, length: usize) -> Result<(), Trap> {
    if length > story.limits.text_bytes { Err(Trap::Limit(Limit::Text)) } else { Ok(()) }
}

impl Machine {
    pub(super) fn str(&self, text: u64) -> &str {
        if is_temp(text) { self.texts.get(text).as_str() } else { self.store.texts.get(text as TextId) }
    }

    #[inline(never)]
    pub(super) fn compare_text(&mut self, a: u64, b: u64) -> i64 {
        let [a, b] = [a, b].map(|text| (text != 0).then(|| self.str(text)));
        let (order, work) = (a.cmp(&b), a.zip(b).map_or(0, |(a, b)| a.len().min(b.len())));
        self.meter.spend(work / BYTES_IN_A_STEP);
        order as i64
    }

    /// Turns the page into a temporary text.
    #[inline(always)]
    pub(super) fn keep_page(&mut self) -> u64 {
        self.meter.spend(length(&self.page) / BYTES_IN_A_STEP);
        let (handle, text) = self.texts.make(&mut self.meter);
        std::mem::swap(text, &mut self.page);
        handle
    }

    #[inline(never)]
    pub(super) fn join(&mut self, story: &Loaded, id: u32, stored: bool, registers: &[u64]) -> Result<u64, Trap> {
        let printer = Printer { schema: &story.program.schema, texts: &self.store.texts };
        self.page.clear();
        for filling in &story.code.fillings[id as usize] {
            let value = registers[filling.reg as usize];
            self.coverage.printed(filling, value);
            print(printer, &self.store, &self.texts, filling, value, &mut self.page);
            check_length(story, length(&self.page))?;
        }
        if !stored {
            return Ok(self.keep_page());
        }
        self.meter.spend(cost::LOOKUP + self.page.len() / BYTES_IN_A_STEP);
        Ok(self.store.texts.intern(self.page.as_str()).into())
    }

    /// `A, B and C`.
    #[inline(never)]
    pub(super) fn join_set(
        &mut self,
        story: &Loaded,
        id: u32,
        prop: Option<PropId>,
        between: Option<Reg>,
        registers: &[u64],
    ) -> Result<u64, Trap> {
        let printer = Printer { schema: &story.program.schema, texts: &self.store.texts };
        let filling = &story.code.fillings[id as usize][0];
        let holder = registers[filling.reg as usize];
        self.words.clear();
        match prop {
            Some(prop) => self.words.extend(self.store.sets(prop).members(holder as Row)),
            None => self.words.extend(self.old_sets.get(holder)),
        }
        self.meter.spend(self.words.len() / 8);
        self.page.clear();
        for (at, &member) in self.words.iter().enumerate() {
            let is_last = usize::from(at + 1 == self.words.len());
            match between {
                _ if at == 0 => {}
                Some(row) => self.page.push_marked(marked(&self.store, &self.texts, registers[row as usize + is_last])),
                None => self.page.put([", ", " and "][is_last]),
            }
            print(printer, &self.store, &self.texts, filling, member, &mut self.page);
            check_length(story, length(&self.page))?;
        }
        Ok(self.keep_page())
    }

    #[inline(never)]
    pub(super) fn modify(
        &mut self,
        story: &Loaded,
        text: u64,
        modifier: Modifier,
        count: Option<f64>,
    ) -> Result<(), Trap> {
        let text = self.texts.get_mut(text);
        modifier.apply(text, Position::default(), count, &mut self.scratch);
        self.meter.spend(text.len() / (BYTES_IN_A_STEP / 8));
        check_length(story, text.len())
    }

    #[inline(never)]
    pub(super) fn link(&mut self, text: u64, ty: TypeId, row: Row) {
        let text = self.texts.get_mut(text);
        if row != 0 {
            text.tag(0, text.len(), Tag::Link(ty, row));
        }
    }

    #[inline(never)]
    pub(super) fn store_text(&mut self, text: u64) -> u64 {
        if !is_temp(text) {
            return text;
        }
        let text = self.texts.get(text).as_str();
        self.meter.spend(cost::LOOKUP + text.len() / BYTES_IN_A_STEP);
        self.store.texts.intern(text).into()
    }

    #[inline(never)]
    pub(super) fn find_text(&mut self, text: u64) -> u64 {
        if !is_temp(text) {
            return text;
        }
        let text = self.texts.get(text).as_str();
        self.meter.spend(text.len() / BYTES_IN_A_STEP);
        self.store.texts.find(text).unwrap_or(TextId::MAX).into()
    }

    #[inline(never)]
    pub(crate) fn default_name(&mut self, story: &Loaded, ty: TypeId, row: Row) -> u64 {
        self.page.clear();
        Printer { schema: &story.program.schema, texts: &self.store.texts }.default_name(ty, row, &mut self.page);
        self.meter.spend(cost::LOOKUP);
        self.store.texts.intern(self.page.as_str()).into()
    }

    #[inline(never)]
    pub(super) fn record(
        &mut self,
        story: &Loaded,
        host: &mut dyn Host,
        id: u32,
        registers: &[u64],
    ) -> Result<(), Trap> {
        let (code, template) = (&story.code.records[id as usize], &story.code.templates[id as usize]);
        let is_inline = |filling: &Filling, value| matches!(filling.piece, Piece::Value(Type::Text)) && is_temp(value);
        let values = || code.fillings.iter().map(|filling| (filling, registers[filling.reg as usize]));
        let mut inline = 0;
        if code.has_text {
            let texts = values().filter(|&(filling, value)| is_inline(filling, value));
            inline = texts.map(|(_, value)| inline_words(self.texts.get(value))).sum();
        }
        let most = 8 * inline + template.pieces.len() * self.store.texts.longest().max(LONGEST_NUMBER);
        if most > story.limits.text_bytes.min(SHORT_RECORD) {
            self.measure(story, id, registers)?;
        }
        let is_held = self.store.has_checkpoint();
        let Store { ledger, tables, texts, year, .. } = &mut self.store;
        let words = ledger.record(id, code.fillings.len() + inline);
        let start = words.len();
        for (filling, value) in values() {
            self.coverage.printed(filling, value);
            match filling.piece {
                Piece::Value(Type::Entity(ty)) => {
                    words.push(named(value as Row, tables[ty.index()].get(value as Row, filling.name)))
                }
                _ if is_inline(filling, value) => hold_inline(self.texts.get(value), words),
                _ => words.push(value),
            }
        }
        self.records += 1;
        self.meter.spend(cost::RECORD);
        let (rule, secret) = (self.firing.rule, self.firing.secret);
        let record = Record {
            story,
            texts,
            template,
            values: &words[start..],
            given: &self.given[self.given.len() - (self.firing.words as usize).saturating_sub(2)..],
            id: self.records,
            year: *year,
            rule,
            secret,
            amends: Default::default(),
        };
        if is_held {
            self.undo.hold_record(id, &record);
            return Ok(());
        }
        if host.record(&record).is_break() { Err(Trap::Cancelled) } else { Ok(()) }
    }

    /// Holds a record that may be long to the limit, and spends steps on it.
    #[cold]
    fn measure(&mut self, story: &Loaded, id: u32, registers: &[u64]) -> Result<(), Trap> {
        let (code, template) = (&story.code.records[id as usize], &story.code.templates[id as usize]);
        let literals = template.pieces.iter().map(|piece| match piece {
            Piece::Literal(id) => self.store.texts.get(*id).len(),
            _ => 0,
        });
        let holes = code.fillings.iter().map(|filling| match (filling.piece, registers[filling.reg as usize]) {
            (Piece::Value(Type::Text), text) if is_temp(text) => length(self.texts.get(text)),
            (Piece::Value(Type::Text), text) => self.str(text).len(),
            (Piece::Value(Type::Entity(_)), row) => self.str(self.store.get(row as Row, filling.name)).len(),
            _ => 1,
        });
        let length = literals.chain(holes).sum::<usize>();
        self.meter.spend((length + 8 * template.pieces.len()) / BYTES_IN_A_STEP);
        check_length(story, length)
    }
}

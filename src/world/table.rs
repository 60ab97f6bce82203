//! The entities of a type: typed columns, packed side by side so that one entity is one or two cache lines.

use super::pages;
use crate::program::{PropId, Schema, Type, TypeId};
use std::borrow::Borrow;

/// An entity's id within its type. Row 0 is `null`, and holds the unset values.
pub(crate) type Row = u32;

/// Where each row of a table holds one value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Column {
    pub table: u16,
    pub word: u16,
    pub shift: u8,
    /// 64 less the width in bits.
    spare: u8,
}

impl Column {
    /// Stands for a set, which has a table and no column.
    pub(crate) fn of_table(ty: TypeId) -> Column {
        Column { table: ty.0 as u16, ..Column::default() }
    }

    #[inline(always)]
    pub(crate) fn mask(&self) -> u64 {
        u64::MAX.wrapping_shr(self.spare.into())
    }

    #[inline(always)]
    pub(crate) fn read(&self, word: u64) -> u64 {
        word.wrapping_shr(self.shift.into()) & self.mask()
    }

    /// Gives the old value.
    #[inline(always)]
    pub(crate) fn replace(&self, word: &mut u64, value: u64) -> u64 {
        let old = self.read(*word);
        *word ^= (old ^ value).wrapping_shl(self.shift.into());
        old
    }
}

/// The columns of every type.
pub(crate) struct Layout {
    /// By property. A set has no column.
    columns: Vec<Column>,
    /// By type: the bits taken in each word of a row.
    words: Vec<Vec<u8>>,
}

impl Layout {
    /// The types that are `slotted` start each row with a [`Table::slot`].
    pub(crate) fn new(schema: &Schema, slotted: impl Iterator<Item = TypeId>) -> Layout {
        let mut layout =
            Layout { columns: vec![Column::default(); schema.props.len()], words: vec![vec![]; schema.types.len()] };
        slotted.for_each(|ty| layout.words[ty.index()] = vec![32]);
        let width = |prop: &PropId| match schema.props[prop.index()].ty {
            Type::Bool => 1,
            Type::Enum(id) => (usize::BITS - schema.enums[id.index()].values.len().leading_zeros()).max(1) as u8,
            Type::Text | Type::Entity(_) => 32,
            _ => 64,
        };
        for (id, ty) in schema.types.iter().enumerate() {
            let mut props: Vec<_> = ty.props.iter().filter(|prop| !schema.props[prop.index()].is_set).collect();
            props.sort_by_key(|prop| width(prop));
            for prop in props {
                layout.columns[prop.index()] = layout.add(TypeId(id as u32), width(prop));
            }
        }
        layout
    }

    /// Adds a column, in a gap near the start of the row if one fits.
    pub(crate) fn add(&mut self, ty: TypeId, width: u8) -> Column {
        let words = &mut self.words[ty.index()];
        let mut gaps = (0..words.len().min(8)).chain(words.len().checked_sub(1));
        let word = gaps.find(|&word| words[word] + width <= 64).unwrap_or_else(|| {
            words.push(0);
            words.len() - 1
        });
        let shift = words[word];
        words[word] += width;
        Column { table: ty.0 as u16, word: word as u16, shift, spare: 64 - width }
    }

    #[inline]
    pub(crate) fn column(&self, prop: PropId) -> Column {
        self.columns[prop.index()]
    }

    pub(super) fn types(&self) -> usize {
        self.words.len()
    }

    pub(crate) fn tables(&self) -> Vec<Table> {
        self.words
            .iter()
            .map(|words| Table { words: vec![0; words.len()], stride: words.len() as u32, count: 0 })
            .collect()
    }
}

pub(crate) struct Slot<'a>(&'a mut u64);

impl Slot<'_> {
    #[inline(always)]
    pub(crate) fn get(&self) -> u32 {
        *self.0 as u32
    }

    #[inline(always)]
    pub(crate) fn set(self, value: u32) {
        *self.0 = *self.0 >> 32 << 32 | u64::from(value);
    }
}

#[derive(Clone)]
pub(crate) struct Table {
    words: Vec<u64>,
    stride: u32,
    count: Row,
}

impl Table {
    /// The most entities of one type, which is what a [`List`](super::lists::List) can hold.
    pub(crate) const MOST: Row = (1 << 27) - 1;

    /// The number of entities, which is also the last row.
    #[inline(always)]
    pub(crate) fn count(&self) -> Row {
        self.count
    }

    #[inline(always)]
    pub(crate) fn stride(&self) -> usize {
        self.stride as usize
    }

    #[inline]
    pub(super) fn push(&mut self) -> Row {
        pages::reserve(&mut self.words, self.stride as usize);
        self.words.resize(self.words.len() + self.stride(), 0);
        self.count += 1;
        self.count
    }

    pub(super) fn shun_huge_pages(&self) {
        pages::shun_huge(&self.words);
    }

    pub(super) fn pop(&mut self) {
        self.words.truncate(self.words.len() - self.stride());
        self.count -= 1;
    }

    pub(super) fn grow(&mut self, count: Row) {
        let more = count.saturating_sub(self.count) as usize * self.stride();
        pages::reserve(&mut self.words, more);
        self.words.resize(self.words.len() + more, 0);
        self.count = self.count.max(count);
    }

    #[inline(always)]
    pub(crate) fn word(&self, row: Row, word: u16) -> u64 {
        self.words[row as usize * self.stride() + usize::from(word)]
    }

    /// A number that the evaluator keeps in each row of a slotted type.
    #[inline(always)]
    pub(crate) fn slot(&mut self, row: Row) -> Slot<'_> {
        Slot(self.word_mut(row, 0))
    }

    /// For a column that fills its word.
    #[inline(always)]
    pub(crate) fn word_mut(&mut self, row: Row, word: u16) -> &mut u64 {
        &mut self.words[row as usize * self.stride as usize + usize::from(word)]
    }

    /// A column that is borrowed is read a field at a time, which is quicker than unpacking a copy.
    #[inline(always)]
    pub(crate) fn get(&self, row: Row, column: impl Borrow<Column>) -> u64 {
        let column = column.borrow();
        column.read(self.word(row, column.word))
    }

    /// Gives the old value.
    #[inline(always)]
    pub(crate) fn replace(&mut self, row: Row, column: impl Borrow<Column>, value: u64) -> u64 {
        let column = column.borrow();
        column.replace(self.word_mut(row, column.word), value)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }
}

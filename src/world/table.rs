//! The entities of a type: typed columns, packed side by side so that one entity is one or two cache lines.

use crate::program::{PropId, Schema, Type, TypeId};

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
    pub(crate) fn mask(self) -> u64 {
        u64::MAX.wrapping_shr(self.spare.into())
    }

    #[inline(always)]
    pub(crate) fn read(self, word: u64) -> u64 {
        word.wrapping_shr(self.shift.into()) & self.mask()
    }

    /// Gives the old value.
    #[inline(always)]
    pub(crate) fn replace(self, word: &mut u64, value: u64) -> u64 {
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
    pub(crate) fn new(schema: &Schema) -> Layout {
        let mut layout =
            Layout { columns: vec![Column::default(); schema.props.len()], words: vec![vec![]; schema.types.len()] };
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

    pub(crate) fn tables(&self) -> Vec<Table> {
        self.words.iter().map(|words| Table { words: vec![0; words.len()], stride: words.len(), count: 0 }).collect()
    }
}

pub(crate) struct Table {
    words: Vec<u64>,
    stride: usize,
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

    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    #[inline]
    pub(super) fn push(&mut self) -> Row {
        self.words.resize(self.words.len() + self.stride, 0);
        self.count += 1;
        self.count
    }

    #[inline(always)]
    pub(crate) fn word(&self, row: Row, word: u16) -> u64 {
        self.words[row as usize * self.stride + usize::from(word)]
    }

    #[inline(always)]
    pub(crate) fn get(&self, row: Row, column: Column) -> u64 {
        column.read(self.word(row, column.word))
    }

    /// Gives the old value.
    #[inline(always)]
    pub(crate) fn replace(&mut self, row: Row, column: Column, value: u64) -> u64 {
        column.replace(&mut self.words[row as usize * self.stride + usize::from(column.word)], value)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }
}

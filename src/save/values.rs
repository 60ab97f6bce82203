//! Values on their way between a save and a store.

use serde::{Deserialize, Serialize};

use super::SaveError;
use super::format::{ensure, item};
use super::shape::{Ids, Kind, Numbers};
use crate::program::value::{compare_mixed, from_float, to_float};
use crate::program::{Schema, Type, TypeId};
use crate::words::Text;
use crate::world::ledger::Packing;
use crate::world::prose::Tag;
use crate::world::table::Row;
use crate::world::texts::{TextId, Texts};

/// Numbers a store's strings from 1 as they are first met, so that a save does not depend on how they were stored.
pub(super) struct Spelling<'a> {
    texts: &'a Texts,
    /// By id.
    numbers: Vec<u32>,
    pub met: Vec<&'a str>,
}

impl<'a> Spelling<'a> {
    pub(super) fn new(texts: &'a Texts) -> Self {
        Spelling { texts, numbers: vec![0; texts.id_count()], met: vec![] }
    }

    #[inline]
    pub(super) fn number(&mut self, id: u64) -> u32 {
        let number = &mut self.numbers[id as usize];
        if *number == 0 && id != 0 {
            self.met.push(self.texts.get(id as TextId));
            *number = self.met.len() as u32;
        }
        *number
    }

    /// A value as a save holds it. A float is turned so that one with few digits is a small number.
    #[inline]
    pub(super) fn saved(&mut self, ty: Type, bits: u64, numbers: &Numbers) -> i64 {
        match ty {
            Type::Text => self.number(bits).into(),
            Type::Enum(id) => numbers.values[id.index()][bits as usize].into(),
            _ => Packing::of(ty).pack(bits) as i64,
        }
    }
}

/// What the values in one part of a save stand for.
pub(super) struct Meaning<'a> {
    pub ids: &'a Ids,
    /// By number, with `null` first.
    pub texts: Vec<TextId>,
    /// By the number of a type: how many entities it has.
    pub counts: Vec<Row>,
}

impl Meaning<'_> {
    /// A value as a store holds it, if it is one of its kind.
    #[inline(always)]
    pub(super) fn value(&self, kind: Kind, saved: i64) -> Result<u64, SaveError> {
        let bits = saved as u64;
        match kind {
            Kind::Number => Ok(bits),
            Kind::Bool => ensure(bits <= 1, "a value is out of range").map(|()| bits),
            Kind::Float | Kind::Percentage => {
                let bits = Packing::of(Type::Float).unpack(bits);
                ensure(to_float(bits).is_finite(), "a value is out of range").map(|()| bits)
            }
            Kind::Text => item(&self.texts, bits).map(|&id| id.into()),
            Kind::Enum(number) => item(item(&self.ids.values, number)?, bits).map(|&value| value.into()),
            Kind::Entity(number) => {
                ensure(bits <= (*item(&self.counts, number)?).into(), "it names an entity that it lacks").map(|()| bits)
            }
        }
    }

    /// One entity, which is not `null`.
    #[inline]
    pub(super) fn entity(&self, ty: u32, row: i64) -> Result<(TypeId, Row), SaveError> {
        ensure(row != 0, "it names an entity that it lacks")?;
        let row = self.value(Kind::Entity(ty), row)?;
        Ok((self.ids.types[ty as usize], row as Row))
    }

    pub(super) fn text(&self, saved: &Marked) -> Result<Text, SaveError> {
        let mut text = Text::default();
        text.push_str(&saved.text);
        for &(start, end, tag) in &saved.marks {
            ensure(saved.text.get(start as usize..end as usize).is_some(), "a link lies outside its text")?;
            let entity = |ty, row: Row| self.entity(ty, row.into());
            let tag = match tag {
                SavedTag::Name(ty, row) => entity(ty, row).map(|(ty, row)| Tag::Name(ty, row))?,
                SavedTag::Link(ty, row) => entity(ty, row).map(|(ty, row)| Tag::Link(ty, row))?,
                SavedTag::Mention(ty, row) => entity(ty, row).map(|(ty, row)| Tag::Mention(ty, row))?,
                SavedTag::Secret => Tag::Secret,
            };
            text.mark(start, end, tag.bits());
        }
        Ok(text)
    }
}

/// Text with its links, each from one byte up to another.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Marked {
    pub text: String,
    pub marks: Vec<(u32, u32, SavedTag)>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum SavedTag {
    Name(u32, Row),
    Link(u32, Row),
    Mention(u32, Row),
    Secret,
}

impl Marked {
    /// Takes on a text, in the memory that it has.
    pub(super) fn hold(&mut self, text: &Text, numbers: &Numbers) {
        let number = |ty: TypeId| numbers.types[ty.index()];
        let tag = |bits| match Tag::from_bits(bits) {
            Tag::Name(ty, row) => SavedTag::Name(number(ty), row),
            Tag::Link(ty, row) => SavedTag::Link(number(ty), row),
            Tag::Mention(ty, row) => SavedTag::Mention(number(ty), row),
            Tag::Secret => SavedTag::Secret,
        };
        text.as_str().clone_into(&mut self.text);
        self.marks.clear();
        self.marks.extend(text.marks().iter().map(|mark| (mark.start, mark.end, tag(mark.tag))));
    }
}

/// A value in another type, if that loses nothing. What is unset stays so.
///
/// The result does not depend on the types that the value has had in between, so any epoch converts in one step.
pub(super) fn convert(schema: &Schema, texts: &mut Texts, bits: u64, from: Type, to: Type) -> Option<u64> {
    let whole = |float: f64| Some(float as i64).filter(|&whole| compare_mixed(whole, float).is_eq());
    let name = |id: crate::program::EnumId| &*schema.enums[id.index()].values[bits as usize - 1];
    let find = |id: crate::program::EnumId, name: &str| {
        schema.enums[id.index()].values.iter().position(|value| value == name).map(|at| at as u64 + 1)
    };
    let converted = match (from, to) {
        _ if bits == 0 || from == to => return Some(bits),
        (Type::Bool | Type::Number, Type::Bool | Type::Number) => bits,
        (Type::Bool | Type::Number, Type::Float | Type::Percentage) => {
            Some(bits as i64 as f64).filter(|&float| whole(float) == Some(bits as i64)).map(from_float)?
        }
        (Type::Float | Type::Percentage, Type::Bool | Type::Number) => whole(to_float(bits))? as u64,
        (Type::Float | Type::Percentage, Type::Float | Type::Percentage) => bits,
        (Type::Enum(from), Type::Enum(to)) => find(to, name(from))?,
        (Type::Enum(from), Type::Text) => texts.intern(name(from)).into(),
        (Type::Text, Type::Enum(to)) => find(to, texts.get(bits as TextId))?,
        _ => return None,
    };
    let fits = match to {
        Type::Bool => converted <= 1,
        Type::Percentage => (0.0..=100.0).contains(&to_float(converted)),
        _ => true,
    };
    fits.then_some(converted)
}

//! Version 2 of the format: what follows a save's first line, as postcard. No field may move or change its meaning.
//!
//! A type, a property, an enum and an enum's value each have a *number*: a place in the lists of a [`Shape`], which
//! they keep for as long as the world lasts, whatever later stories call them or leave out.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::SaveError;
use super::amended::Amended;
use super::deeds::Deed;
use super::envelope::LONGEST_HEADER;
use super::files::Written;
use super::log::Log;
use super::shape::Shape;
use crate::program::YEAR_END;
use crate::run::Answers;
use crate::world::pages;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Contents {
    /// The release that wrote it.
    pub release: String,
    /// Those that were not the defaults.
    pub limits: BTreeMap<String, u64>,
    /// The dated calls that are still to come.
    pub planned: Vec<String>,
    pub first_seed: u64,
    /// None if not even the start has run.
    pub start: Option<Start>,
    /// If it holds only the last years. The start's entries are then the firing that stands for the others.
    pub forgotten: Option<Forgotten>,
    /// At least one, oldest first.
    pub epochs: Vec<Epoch>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Start {
    /// On the clock when it had run.
    pub year: i64,
    /// How many entries of the log it made.
    pub entries: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Forgotten {
    /// The last year that is gone.
    pub year: i64,
    pub records: u64,
}

/// A stretch of history under one story, with one seed and one value for each param.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Epoch {
    pub story: Written,
    pub seed: u64,
    /// The rules whose pending blocks it let go of, if they did not fit.
    pub dropped: Vec<String>,
    /// How the epochs before it are to read. An epoch with any has nothing else happen in it.
    pub amendments: Vec<Amended>,
    pub shape: Shape,
    pub deeds: Vec<Deed>,
    pub answers: Answers,
    pub log: Log,
    /// At its end.
    pub year: i64,
    /// The last day of that year which had run, or [`YEAR_END`] if all had.
    pub day: u32,
    /// How many there were by then, in all epochs.
    pub records: u64,
    /// The [`State`](super::state::State) at its end, if the world goes on from there or may be rewound to after it.
    pub state: Option<Packed>,
}

impl Epoch {
    pub(crate) fn end(&self) -> (i64, u32) {
        (self.year, self.day)
    }
}

/// Bytes as an LZ4 block, after their length as four bytes with the lowest first.
#[derive(Clone, PartialEq)]
pub(crate) struct Packed(Arc<Vec<u8>>);

impl Packed {
    pub(super) fn new(bytes: &[u8]) -> Packed {
        Packed(lz4_flex::block::compress_prepend_size(bytes).into())
    }

    pub(super) fn of(value: &impl Serialize) -> Packed {
        Packed::new(&postcard::to_allocvec(value).expect("every length is known"))
    }

    pub(super) fn bytes(&self) -> Result<Vec<u8>, SaveError> {
        /// No byte of LZ4 stands for more than this many.
        const MOST_GAIN: usize = 255;
        let (length, block) = lz4_flex::block::uncompressed_size(&self.0).map_err(SaveError::damaged)?;
        if length / MOST_GAIN > block.len() {
            return Err(SaveError::damaged("a part is too short for what it claims to hold"));
        }
        let bytes = lz4_flex::block::decompress(block, length).map_err(SaveError::damaged)?;
        ensure(bytes.len() == length, "a part is shorter than it says")?;
        Ok(bytes)
    }

    pub(super) fn value<T: DeserializeOwned>(&self) -> Result<T, SaveError> {
        postcard::from_bytes(&self.bytes()?).map_err(SaveError::damaged)
    }
}

impl Default for Packed {
    fn default() -> Packed {
        Packed::new(&[])
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Packed, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| Packed(bytes.to_vec().into()))
    }
}

/// For text that is [`Packed`] in the file.
pub(super) mod packed_text {
    use super::*;

    pub(in crate::save) fn serialize<S: Serializer>(text: &Arc<str>, serializer: S) -> Result<S::Ok, S::Error> {
        Packed::new(text.as_bytes()).serialize(serializer)
    }

    pub(in crate::save) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<str>, D::Error> {
        let bytes = Packed::deserialize(deserializer)?.bytes().map_err(D::Error::custom)?;
        str::from_utf8(&bytes).map(Arc::from).map_err(D::Error::custom)
    }
}

/// A save may come from anyone, checksum and all, so nothing in it is trusted.
#[inline]
pub(super) fn ensure(holds: bool, otherwise: &'static str) -> Result<(), SaveError> {
    if holds { Ok(()) } else { Err(SaveError::damaged(otherwise)) }
}

/// The item that a number in a save stands for.
#[inline]
pub(super) fn item<T>(all: &[T], number: impl TryInto<usize>) -> Result<&T, SaveError> {
    number.try_into().ok().and_then(|at| all.get(at)).ok_or_else(|| SaveError::damaged("a number stands for nothing"))
}

impl Contents {
    pub(super) fn decode(body: &[u8]) -> Result<Contents, SaveError> {
        let (mut contents, rest): (Contents, _) = postcard::take_from_bytes(body).map_err(SaveError::damaged)?;
        ensure(rest.is_empty(), "it goes on after its end")?;
        ensure(!contents.epochs.is_empty(), "it holds no story")?;
        for at in 0..contents.epochs.len() {
            let (before, [epoch, ..]) = contents.epochs.split_at_mut(at) else { unreachable!("it is one of them") };
            epoch.story.unfold(before.last().map(|before| &before.story))?;
            epoch.shape.verify(before.last().map(|before| &before.shape))?;
            let year = before.last().map_or(contents.start.map_or(epoch.year, |start| start.year), |it| it.year);
            ensure(year <= epoch.year, "its years run backwards")?;
        }
        ensure(contents.last().state.is_some() == contents.start.is_some(), "it holds no world")?;
        let is_past = |gone: Forgotten| {
            let (first, start) = (&contents.epochs[0], contents.start.map_or(i64::MAX, |start| start.year));
            (start..=first.year).contains(&gone.year) && gone.records <= first.records.min(u32::MAX as u64 / 2)
        };
        ensure(contents.forgotten.is_none_or(is_past), "it has forgotten what it never had")?;
        Ok(contents)
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let mut folded = self.clone();
        for (epoch, before) in folded.epochs[1..].iter_mut().zip(&self.epochs) {
            epoch.story.fold(&before.story);
        }
        // All in one block, with room for the first line.
        let size = postcard::serialize_with_flavor(&folded, postcard::ser_flavors::Size::default());
        let mut bytes = vec![];
        pages::reserve(&mut bytes, size.expect("every length is known") + LONGEST_HEADER);
        postcard::to_extend(&folded, bytes).expect("every length is known")
    }

    /// That of which it holds the earliest state, if it has started.
    pub(crate) fn first_year(&self) -> Option<i64> {
        self.forgotten.map(|gone| gone.year).or(self.start.map(|start| start.year))
    }

    pub(crate) fn last(&self) -> &Epoch {
        self.epochs.last().expect("a save has an epoch")
    }

    /// Whether any time passes in the epoch at this place.
    pub(crate) fn has_years(&self, at: usize) -> bool {
        let before = at.checked_sub(1).map(|before| self.epochs[before].end());
        before.or(self.start.map(|start| (start.year, YEAR_END))).is_some_and(|then| then != self.epochs[at].end())
    }

    /// Whether anything happens in it, or is made to read otherwise.
    pub(super) fn tells(&self, at: usize) -> bool {
        let Epoch { amendments, deeds, log, .. } = &self.epochs[at];
        at == 0 || self.has_years(at) || !amendments.is_empty() || !deeds.is_empty() || log.entries > 0
    }

    /// Drops the states and the epochs that nothing can go on from.
    pub(super) fn prune(&mut self) {
        for at in (0..self.epochs.len() - 1).rev() {
            let may_grow = at + 2 == self.epochs.len() && self.last().amendments.is_empty();
            if !self.has_years(at + 1) && !may_grow {
                self.epochs[at].state = None;
            }
        }
        let needed = Vec::from_iter((0..self.epochs.len()).map(|at| self.tells(at) || self.epochs[at].state.is_some()));
        let mut needed = needed.into_iter();
        self.epochs.retain(|_| needed.next() == Some(true));
    }
}

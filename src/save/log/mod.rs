//! An epoch's firings, changes and records.
//!
//! Entries are numbered from 0 through all epochs, and years are not counted among them. Each is an *op* in one stream
//! and its operands in the others, all as postcard values. Like stands beside like, which is what LZ4 needs.

mod legend;
mod read;
mod write;

pub(crate) use legend::Legend;
pub(super) use legend::Own;
pub(crate) use read::{Read, Unread};
pub(super) use read::{Reading, read};
pub(crate) use write::Opening;
pub(super) use write::write;

use serde::{Deserialize, Serialize};

use super::SaveError;
use super::format::Packed;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Log {
    pub entries: u32,
    /// The year of the last of them.
    year: i64,
    /// The [`Saved`](legend::Saved) rules and templates that it refers to.
    legend: Packed,
    /// Ops, rows and causes, values, and text.
    streams: [Packed; 4],
}

impl Default for Log {
    fn default() -> Log {
        Log { entries: 0, year: 0, legend: Packed::of(&legend::Saved::default()), streams: Default::default() }
    }
}

/// The lowest three bits of an op. The rest is its subject.
mod op {
    /// Its value is the year.
    pub(super) const YEAR: u32 = 0;
    /// Of a rule in the legend, then a bit for secrecy and two for the origin. With how far back its cause is, or on
    /// the calendar the number of the host's call. An event's arguments follow a mask of those that are secret.
    pub(super) const FIRING: u32 = 1;
    /// With how far back the firing is.
    pub(super) const RESUME: u32 = 2;
    /// Of a type, then a bit for secrecy.
    pub(super) const CREATED: u32 = 3;
    /// Of a property, for the entity of its type that was named last.
    pub(super) const CHANGED_AGAIN: u32 = 4;
    /// With the entity, as are all, by its distance from the one of its type that was named last.
    pub(super) const CHANGED: u32 = 5;
    /// Of a set property, then a bit for adding.
    pub(super) const MEMBER: u32 = 6;
    /// Of a template in the legend.
    pub(super) const RECORD: u32 = 7;
}

/// Stands for a string in the values: this one follows in the text, and takes the next number.
const NEW_TEXT: i64 = -1;
/// The same for a record's own text, with its links.
const OWN_TEXT: i64 = -2;

/// How one log goes on from where another ends.
pub(crate) enum Sequel {
    /// The two differ before that.
    Differs,
    Ends,
    /// Its next entry is in this year.
    GoesOn(i64),
}

impl Log {
    pub(crate) fn after(&self, shorter: &Log) -> Result<Sequel, SaveError> {
        let mut rests = vec![];
        for (own, other) in self.streams.iter().zip(&shorter.streams) {
            let Some(rest) = own.bytes()?.strip_prefix(&*other.bytes()?).map(<[u8]>::to_vec) else {
                return Ok(Sequel::Differs);
            };
            rests.push(rest);
        }
        let [own, other]: [legend::Saved; 2] = [self.legend.value()?, shorter.legend.value()?];
        Ok(match postcard::from_bytes::<u32>(&rests[0]) {
            _ if !own.starts_with(&other) => Sequel::Differs,
            Err(_) => Sequel::Ends,
            Ok(op::YEAR) => Sequel::GoesOn(postcard::from_bytes(&rests[2]).map_err(SaveError::damaged)?),
            Ok(_) => Sequel::GoesOn(shorter.year),
        })
    }
}

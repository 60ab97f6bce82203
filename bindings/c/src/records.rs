//! New records, handed over many at a time and without copying their text.

use std::borrow::Cow;
use std::collections::BTreeMap;

use moirai::{Batch, Cancel, Host, Record, Story};

use crate::arguments::result;
use crate::data::{Arena, MoiraiEntity, MoiraiText, MoiraiValue, TypeNames};
use crate::days::MoiraiDate;
use crate::guard::{Failure, MoiraiStatus, guard};
use crate::world::{MoiraiWorld, lock};

/// A sentence of the history.
#[repr(C)]
pub struct MoiraiRecord {
    /// Its number in the history, from 1.
    pub id: u64,
    pub year: i64,
    /// 0 is noise, 1 is usual, and higher is a turning point.
    pub weight: f64,
    pub text: MoiraiText,
    /// The text with no line breaks or control characters, as `moirai run` prints it.
    pub line: MoiraiText,
    pub origin: *const MoiraiOrigin,
    /// In the order of their starts. One may lie inside another.
    pub links: *const MoiraiLink,
    pub link_count: usize,
    /// Whether it is tagged `secret`, or prints a secret entity or property.
    pub is_secret: bool,
}

/// What the records from one place in the story share. It lasts as long as the world.
#[repr(C)]
pub struct MoiraiOrigin {
    /// The event or trigger.
    pub rule: MoiraiText,
    pub tags: *const MoiraiText,
    pub tag_count: usize,
}

/// The bytes of a record's text, from `start` up to `end`, that stand for an entity.
#[repr(C)]
pub struct MoiraiLink {
    pub start: usize,
    pub end: usize,
    /// Its `type_name` lasts as long as the world.
    pub entity: MoiraiEntity,
}

/// One argument of the event that wrote a record. It may be secret even where the record is not.
#[repr(C)]
pub struct MoiraiArgument {
    /// The record's place in its batch.
    pub record: usize,
    /// The parameter's, without `$`. It lasts as long as the world, as does the `text` of an entity.
    pub name: MoiraiText,
    pub value: MoiraiValue,
}

/// What a world has told since it was last read.
#[repr(C)]
pub struct MoiraiBatch {
    pub records: *const MoiraiRecord,
    pub count: usize,
    /// What the story gave to `debug`.
    pub logs: *const MoiraiText,
    pub log_count: usize,
}

pub(crate) struct Records {
    pub unread: Batch,
    pub cancel: Cancel,
    /// The one that C is reading, which stays whole while the world runs on.
    pub read: Batch,
    records: Vec<MoiraiRecord>,
    links: Vec<MoiraiLink>,
    pub dates: Vec<MoiraiDate>,
    arguments: Vec<MoiraiArgument>,
    passing: Arena,
    pub type_names: TypeNames,
    /// By kind of record, with whether its tags make it secret, and the names of its arguments.
    origins: BTreeMap<u64, (*const MoiraiOrigin, bool, Vec<MoiraiText>)>,
    lasting: Arena,
}

impl Records {
    pub(crate) fn new(story: &Story, cancel: &Cancel) -> Records {
        let [unread, read] = [(); 2].map(|()| {
            let mut batch = Batch::new(story);
            batch.cancel_with(cancel.clone());
            batch
        });
        let (records, links, dates, arguments, passing, origins, lasting) = Default::default();
        let type_names = TypeNames::new(story);
        Records {
            unread,
            cancel: cancel.clone(),
            read,
            records,
            links,
            dates,
            arguments,
            passing,
            type_names,
            origins,
            lasting,
        }
    }

    /// The error for a run that they have cancelled, if they have.
    pub(crate) fn overflow(&self) -> Option<Failure> {
        let message = "the unread records are past the limit on memory: read them more often";
        self.unread.is_full().then(|| Failure::plain(MoiraiStatus::Fault, "limit", message))
    }

    fn take(&mut self) -> MoiraiBatch {
        std::mem::swap(&mut self.unread, &mut self.read);
        self.unread.clear();
        self.lend()
    }

    /// Gives these in place of those that were last taken.
    pub(crate) fn show<'a>(&mut self, records: impl Iterator<Item = Record<'a>>) -> MoiraiBatch {
        self.read.clear();
        records.for_each(|record| _ = self.read.record(&record));
        self.lend()
    }

    fn lend(&mut self) -> MoiraiBatch {
        let mut passing = std::mem::take(self.passing.clear());
        self.arguments.clear();
        self.records.clear();
        self.links.clear();
        let (logs, log_count) = passing.texts(self.read.logs().iter().map(String::as_str));
        for record in self.read.records() {
            let &mut (origin, tagged_secret, ref names) = self.origins.entry(record.kind()).or_insert_with(|| {
                let (rule, (tags, tag_count)) = (self.lasting.text(record.rule()), self.lasting.texts(record.tags()));
                let names = record.arguments().map(|(name, _)| self.lasting.text(name)).collect();
                (self.lasting.array(vec![MoiraiOrigin { rule, tags, tag_count }]).0, record.is_tagged_secret(), names)
            });
            if !names.is_empty() {
                for (&name, (_, value)) in self.origins[&record.kind()].2.iter().zip(record.arguments()) {
                    let value = self.type_names.value(&value, &mut passing);
                    self.arguments.push(MoiraiArgument { record: self.records.len(), name, value });
                }
            }
            self.links.extend(record.links().map(|link| MoiraiLink {
                start: link.range.start,
                end: link.range.end,
                entity: MoiraiEntity { type_name: self.type_names.all[link.type_index], id: link.id },
            }));
            let text = MoiraiText::lent(record.text_with_nul());
            self.records.push(MoiraiRecord {
                id: record.id(),
                year: record.year(),
                weight: record.weight(),
                text,
                line: if let Cow::Owned(line) = record.line() { passing.text(&line) } else { text },
                origin,
                links: std::ptr::null(),
                link_count: record.links().len(),
                is_secret: tagged_secret || record.prints_secret(),
            });
        }
        self.dates.clear();
        if self.read.has_dates() {
            self.dates.extend(self.read.records().map(|record| MoiraiDate::of(&record, &mut passing)));
        }
        self.passing = passing;
        // Only now do the links stay where they are.
        let mut links = self.links.as_ptr();
        for record in &mut self.records {
            (record.links, links) = (links, links.wrapping_add(record.link_count));
        }
        MoiraiBatch { records: self.records.as_ptr(), count: self.records.len(), logs, log_count }
    }
}

/// Takes the records that have been made since the last time. They gather until they are taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_records(world: *mut MoiraiWorld, batch: *mut MoiraiBatch) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let batch = result(batch, "batch")?;
        *batch = lock(world)?.records.take();
        Ok(())
    })
}

/// The arguments of all the records that were last taken, in order, which last as long as they do. A record from a
/// trigger or a schedule block has none. Keep them from players.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_arguments(
    world: *mut MoiraiWorld,
    arguments: *mut *const MoiraiArgument,
    count: *mut usize,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (arguments, count) = (result(arguments, "arguments")?, result(count, "count")?);
        let all = &lock(world)?.records.arguments;
        (*arguments, *count) = (all.as_ptr(), all.len());
        Ok(())
    })
}

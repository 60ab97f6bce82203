//! From the logs of all epochs to one ledger, in the ids of the story that the world goes on under.

use serde::de::DeserializeOwned;

use super::legend::Hole;
use super::{Legend, NEW_TEXT, OWN_TEXT, Opening, op};
use crate::compile::Loaded;
use crate::maps::Map;
use crate::program::{PropId, Schema, Type};
use crate::save::SaveError;
use crate::save::deeds::Deed;
use crate::save::format::{Contents, Epoch, ensure, item};
use crate::save::retell::Retelling;
use crate::save::shape::{Ids, Kind, Shape};
use crate::save::values::{Marked, Meaning, convert};
use crate::world::Store;
use crate::world::ledger::{Arguments, Ledger, Offset, Origin, Packing, with_block};
use crate::world::prose::{hold_inline, named};
use crate::world::table::{Row, Table};

/// What to read, and for which story.
pub(in crate::save) struct Reading<'a> {
    pub contents: &'a Contents,
    pub legends: &'a [Legend],
    pub story: &'a Loaded,
    pub ids: &'a Ids,
    /// Whether the world goes on in the last epoch.
    pub continues: bool,
}

pub(crate) struct Read {
    /// Where each entry is.
    pub offsets: Vec<Offset>,
    /// The end of the start.
    pub start: Offset,
    pub opening: Opening,
    /// Where each epoch ends.
    pub ends: Vec<Offset>,
    /// By the number of a type.
    pub counts: Vec<Row>,
}

pub(crate) enum Unread {
    Damaged(SaveError),
    /// It takes more than the limit on memory.
    TooLarge,
    /// In that year, that entity's property held a value of that type, which it no longer can.
    Lossy {
        prop: PropId,
        row: Row,
        year: i64,
        from: Type,
        bits: u64,
    },
}

impl From<SaveError> for Unread {
    fn from(error: SaveError) -> Unread {
        Unread::Damaged(error)
    }
}

#[inline(always)]
fn take<T: DeserializeOwned>(stream: &mut &[u8]) -> Result<T, SaveError> {
    let (value, rest) = postcard::take_from_bytes(stream).map_err(SaveError::damaged)?;
    *stream = rest;
    Ok(value)
}

/// How an epoch's changes to one property are read.
#[derive(Clone, Copy)]
struct Source {
    prop: PropId,
    owner: u32,
    kind: Kind,
    was_set: bool,
    /// Its type then, and how to pack its values if it has that type still and is no name that may be amended.
    from: Type,
    as_it_is: Option<Packing>,
}

struct Reader<'a> {
    story: &'a Loaded,
    store: &'a mut Store,
    meaning: Meaning<'a>,
    read: Read,
    year: Option<i64>,
    records: u64,
    calls: usize,
    /// The last is the running one. Below it are those that may still be resumed.
    firings: Vec<Offset>,
    /// What each single value that has become a set held last.
    members: Map<(PropId, Row), u64>,
    words: Vec<u64>,
}

/// One epoch, as it is being read.
struct Part<'a> {
    shape: &'a Shape,
    legend: &'a Legend,
    retelling: Retelling<'a>,
    sources: Vec<Source>,
    /// By the number of a type: the entity that was named last.
    named: Vec<Row>,
    rows: &'a [u8],
    values: &'a [u8],
    text: &'a [u8],
}

/// Fills the empty ledger of a store.
pub(in crate::save) fn read(reading: &Reading, store: &mut Store) -> Result<Read, Unread> {
    let Reading { contents, story, ids, .. } = *reading;
    let meaning = Meaning { ids, texts: vec![], counts: vec![0; ids.types.len()] };
    let read = Read { offsets: vec![], start: 0, opening: Opening::default(), ends: vec![], counts: vec![] };
    let (year, calls, firings, members, words) = Default::default();
    let records = contents.forgotten.map_or(0, |gone| gone.records);
    store.ledger.forgotten = records;
    let mut reader = Reader { story, store, meaning, read, year, records, calls, firings, members, words };
    for (at, legend) in reading.legends.iter().enumerate() {
        reader.open();
        reader.epoch(contents, at, legend)?;
        reader.read.ends.push(reader.store.ledger.end());
    }
    if !reading.continues {
        reader.open();
    }
    Ok(Read { counts: reader.meaning.counts, ..reader.read })
}

impl Reader<'_> {
    fn open(&mut self) {
        self.store.ledger.close_year();
        let (offset, entry) = (self.store.ledger.end(), self.read.offsets.len() as u32);
        self.read.opening = Opening { offset, entry, causes: Map::default() };
    }

    fn epoch(&mut self, contents: &Contents, at: usize, legend: &Legend) -> Result<(), Unread> {
        let (Epoch { shape, log, deeds, year, records, .. }, ids) = (&contents.epochs[at], self.meaning.ids);
        let [ops, rows, values, text] = log.streams.each_ref().map(|stream| stream.bytes());
        let (ops, rows, values, text) = (ops?, rows?, values?, text?);
        let (schema, retelling) = (&self.story.program.schema, Retelling::new(contents, at, self.story, ids));
        let sources = shape.props.iter().zip(&ids.props).map(|(saved, &prop)| {
            let (now, from) = (&schema.props[prop.index()], ids.ty(saved.kind)?);
            let is_same = (now.ty, now.is_set) == (from, saved.is_set) && !retelling.may_rename(prop);
            let as_it_is = is_same.then(|| Packing::of(from));
            Ok(Source { prop, owner: saved.owner, kind: saved.kind, was_set: saved.is_set, from, as_it_is })
        });
        let (sources, named) = (sources.collect::<Result<_, SaveError>>()?, vec![0; ids.types.len()]);
        let mut part = Part { shape, legend, retelling, sources, named, rows: &rows, values: &values, text: &text };
        for (count, _) in self.meaning.counts.iter_mut().zip(&shape.types).filter(|(_, ty)| ty.singleton) {
            *count = (*count).max(1);
        }
        self.meaning.texts = vec![0];
        self.calls += deeds.iter().filter(|deed| !matches!(deed, Deed::Draw { .. })).count();
        self.read.offsets.reserve(ops.len().min(log.entries as usize));
        let (start, mut ops) = (contents.start.ok_or_else(|| SaveError::damaged("it has no start"))?, &ops[..]);
        let most_words = self.story.limits.memory_bytes.min(Ledger::MOST_BYTES) / 8;
        while !ops.is_empty() {
            let op: u32 = take(&mut ops)?;
            if op == op::YEAR {
                let (now, is_started) = (take(&mut part.values)?, self.read.offsets.len() >= start.entries as usize);
                let floor = self
                    .year
                    .filter(|_| self.read.offsets.len() > start.entries as usize)
                    .or(contents.first_year())
                    .unwrap_or(start.year);
                ensure(!is_started || (floor..=*year).contains(&now), "its years run backwards")?;
                self.set_year(now);
                continue;
            }
            let offset = self.store.ledger.end();
            if u64::from(offset) > most_words {
                return Err(Unread::TooLarge);
            }
            ensure(op & 7 == op::FIRING || !self.firings.is_empty(), "something happens in no firing")?;
            self.entry(&mut part, op & 7, op >> 3)?;
            self.read.offsets.push(offset);
            if self.read.offsets.len() <= start.entries as usize {
                self.read.start = self.store.ledger.end();
            }
        }
        ensure(self.records == *records, "it miscounts its records")?;
        ensure(self.read.offsets.len() as u32 - self.read.opening.entry == log.entries, "it miscounts its entries")?;
        if self.year.unwrap_or(0) != *year {
            self.set_year(*year);
        }
        Ok(())
    }

    fn set_year(&mut self, year: i64) {
        self.store.ledger.year(year);
        self.year = Some(year);
    }

    /// The offset of the entry that lies so far before the next.
    #[inline(always)]
    fn earlier(&mut self, distance: u32) -> Result<Offset, SaveError> {
        let entry = self.read.offsets.len().wrapping_sub(distance as usize);
        let offset = *item(&self.read.offsets, entry)?;
        if offset < self.read.opening.offset {
            self.read.opening.causes.insert(offset, entry as u32);
        }
        Ok(offset)
    }

    #[inline(always)]
    fn entry(&mut self, part: &mut Part, op: u32, subject: u32) -> Result<(), Unread> {
        match op {
            op::FIRING => {
                let (&(rule, block, ref kinds), operand) =
                    (item(&part.legend.rules, subject >> 3)?, take(&mut part.rows)?);
                let origin = [Origin::Calendar, Origin::Call, Origin::Schedule, Origin::Change][subject as usize & 3];
                let cause = if origin == Origin::Calendar { operand } else { self.earlier(operand)? };
                ensure(origin != Origin::Calendar || cause as usize <= self.calls, "it names a call that it lacks")?;
                if matches!(origin, Origin::Calendar | Origin::Schedule) {
                    self.firings.clear();
                }
                let firing = if kinds.is_empty() || !matches!(origin, Origin::Calendar | Origin::Call) {
                    let rule = block.map_or(rule, |block| with_block(rule, block));
                    self.store.ledger.firing(rule, subject & 4 != 0, origin, cause)
                } else {
                    let secret = self.arguments(part, kinds)?;
                    let arguments = Arguments { values: &self.words, secret };
                    self.store.ledger.firing_with((rule, subject & 4 != 0), (origin, cause), arguments)
                };
                self.firings.push(firing);
                part.retelling.name_singletons(self.store, self.read.offsets.is_empty());
            }
            op::RESUME => {
                let firing = self.earlier(take(&mut part.rows)?)?;
                self.firings.truncate(self.firings.partition_point(|&known| known <= firing));
                ensure(self.firings.last() == Some(&firing), "it resumes a firing that has ended")?;
                self.store.ledger.resume(firing);
            }
            op::CREATED => {
                let (ty, is_singleton) = (subject as usize >> 1, item(&part.shape.types, subject >> 1)?.singleton);
                let count = &mut self.meaning.counts[ty];
                *count += Row::from(!is_singleton);
                ensure(*count <= Table::MOST, "it holds too many entities")?;
                part.named[ty] = *count;
                self.store.ledger.created(self.meaning.ids.types[ty], *count, subject & 1 != 0);
                part.retelling.name_unnamed(self.store, ty as u32, *count);
            }
            op::CHANGED_AGAIN | op::CHANGED | op::MEMBER => {
                let is_member = op == op::MEMBER;
                let source = *item(&part.sources, subject >> u32::from(is_member))?;
                let row = if op == op::CHANGED_AGAIN {
                    part.named[source.owner as usize]
                } else {
                    self.entity(part, source.owner)?
                };
                ensure(
                    row != 0 && is_member == source.was_set && source.prop != Schema::YEAR,
                    "a change is to nothing",
                )?;
                let (bits, added) = (self.value(part, source.kind)?, is_member.then_some(subject & 1 != 0));
                match (source.as_it_is, added) {
                    (Some(packing), None) => self.store.ledger.changed(source.prop, row, packing.pack(bits)),
                    _ => self.change(part, source, (row, bits), added)?,
                }
            }
            op::RECORD => self.record(part, subject)?,
            _ => return Err(SaveError::damaged("it holds an entry of no known kind").into()),
        }
        Ok(())
    }

    /// Leaves an event's arguments in `words`, and gives the mask of the secret ones.
    fn arguments(&mut self, part: &mut Part, kinds: &[Kind]) -> Result<u32, SaveError> {
        let secret = take(&mut part.values)?;
        self.words.clear();
        for &kind in kinds {
            let value = self.value(part, kind)?;
            self.words.push(if kind == Kind::Text {
                part.retelling.string(&mut self.store.texts, value)
            } else {
                value
            });
        }
        Ok(secret)
    }

    /// Logs any change, in the type that its property has now.
    fn change(
        &mut self,
        part: &Part,
        source: Source,
        (row, bits): (Row, u64),
        added: Option<bool>,
    ) -> Result<(), Unread> {
        let (Source { prop, from, .. }, schema) = (source, &self.story.program.schema);
        let (now, year) = (&schema.props[prop.index()], self.year.unwrap_or(0));
        let converted =
            convert(schema, &mut self.store.texts, bits, from, now.ty).filter(|_| now.is_set || added.is_none());
        let mut bits = converted.ok_or(Unread::Lossy { prop, row, year, from, bits })?;
        if part.retelling.may_rename(prop) {
            bits = part.retelling.name(&mut self.store.texts, source.owner, row, bits);
        }
        let (ledger, pack) = (&mut self.store.ledger, |bits| Packing::of(now.ty).pack(bits));
        match added {
            Some(added) => ledger.membership(prop, row, pack(bits), added),
            None if !now.is_set => ledger.changed(prop, row, pack(bits)),
            None => {
                let old = self.members.insert((prop, row), bits).unwrap_or(0);
                for (member, added) in [(old, false), (bits, true)].into_iter().filter(|&(member, _)| member != 0) {
                    ledger.membership(prop, row, pack(member), added);
                }
                ensure(old != bits, "a change changes nothing")?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn entity(&mut self, part: &mut Part, ty: u32) -> Result<Row, SaveError> {
        let (distance, last): (i64, _) = (take(&mut part.rows)?, &mut part.named[ty as usize]);
        if distance != 0 {
            *last = self.meaning.entity(ty, i64::from(*last).wrapping_add(distance - i64::from(distance > 0)))?.1;
        }
        Ok(if distance == 0 { 0 } else { *last })
    }

    #[inline(always)]
    fn value(&mut self, part: &mut Part, kind: Kind) -> Result<u64, SaveError> {
        match kind {
            Kind::Entity(ty) => self.entity(part, ty).map(u64::from),
            _ => take(&mut part.values).and_then(|saved| self.plain(part, kind, saved)),
        }
    }

    #[inline(always)]
    fn plain(&mut self, part: &mut Part, kind: Kind, saved: i64) -> Result<u64, SaveError> {
        if (kind, saved) != (Kind::Text, NEW_TEXT) {
            return self.meaning.value(kind, saved);
        }
        let (text, rest) = postcard::take_from_bytes(part.text).map_err(SaveError::damaged)?;
        let id = self.store.texts.intern(text);
        part.text = rest;
        self.meaning.texts.push(id);
        Ok(id.into())
    }

    fn record(&mut self, part: &mut Part, place: u32) -> Result<(), SaveError> {
        let &(mut template, ref holes, ref date) = item(&part.legend.templates, place)?;
        let mut words = std::mem::take(&mut self.words);
        words.clear();
        self.holes(part, holes, false, &mut words)?;
        self.records += 1;
        if part.retelling.applies {
            template = part.retelling.record(self.records, template, &mut words, &self.store.texts, &self.meaning)?;
        }
        self.holes(part, date, true, &mut words)?;
        self.store.ledger.record(template, words.len()).extend_from_slice(&words);
        self.words = words;
        Ok(())
    }

    /// The names in a date are amended here, and those in a record's text once it is whole.
    #[inline(always)]
    fn holes(&mut self, part: &mut Part, holes: &[Hole], is_date: bool, words: &mut Vec<u64>) -> Result<(), SaveError> {
        for &hole in holes {
            match hole {
                Hole::Value(Kind::Text) => match take(&mut part.values)? {
                    OWN_TEXT => {
                        let mut text: Marked = take(&mut part.text)?;
                        let mut held = self.meaning.text(&text)?;
                        if is_date && part.retelling.rename_in(&mut text)? {
                            held = self.meaning.text(&text)?;
                        }
                        hold_inline(&held, words);
                    }
                    saved => {
                        let text = self.plain(part, Kind::Text, saved)?;
                        words.push(part.retelling.string(&mut self.store.texts, text));
                    }
                },
                Hole::Value(kind) => words.push(self.value(part, kind)?),
                Hole::Named(ty) => {
                    let (row, name) = (self.entity(part, ty)?, self.value(part, Kind::Text)?);
                    let name = if is_date { part.retelling.name(&mut self.store.texts, ty, row, name) } else { name };
                    let name = if name == 0 && row != 0 {
                        part.retelling.default_name(&mut self.store.texts, ty, row)
                    } else {
                        name
                    };
                    words.push(named(row, name));
                }
            }
        }
        Ok(())
    }
}

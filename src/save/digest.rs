//! What a world came to, in a few bytes. It is made from what a host can read, so no way of storing a world moves it.

use std::hash::Hasher;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

use crate::history::{Record, Value, World};
use crate::run::Host;

/// How much is gathered before it is hashed, which is quicker than hashing each small piece.
const BLOCK: usize = 8 << 10;

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Digest {
    /// Every property of every entity.
    pub state: String,
    /// The year, the weight and the text of every record.
    pub history: String,
}

impl Digest {
    /// There is none for a world that has kept neither its history nor a hash of it.
    pub(super) fn of(world: &World) -> Option<Digest> {
        let history = match &world.journal.records {
            Some(hash) => hash.finish(),
            None if world.machine.store.ledger.is_kept() => {
                let mut hash = Hash::default();
                world.records().for_each(|record| hash.record(&record));
                hash.finish()
            }
            None => return None,
        };
        let mut state = Hash::default();
        for ty in world.story().types() {
            state.word(world.entities(ty).len() as u64);
            for entity in world.entities(ty) {
                // Whether a default name is stored depends on what the story reads.
                state.value(&Value::Text(&world.name(&entity)));
                let others = ty.properties().filter(|&property| property != ty.name_property());
                others.for_each(|property| state.value(&world.get(&entity, property)));
            }
        }
        Some(Digest { state: state.finish(), history })
    }
}

#[derive(Default)]
pub(super) struct Hash {
    hasher: XxHash64,
    block: Vec<u8>,
}

impl Hash {
    #[inline]
    fn word(&mut self, word: u64) {
        if self.block.len() >= BLOCK {
            self.hasher.write(&self.block);
            self.block.clear();
        }
        self.block.extend(word.to_le_bytes());
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.word(0),
            &Value::Bool(truth) => self.word(truth.into()),
            &Value::Number(number) => self.word(number as u64),
            Value::Float(float) | Value::Percentage(float) => self.word(float.to_bits()),
            Value::Text(text) | Value::Enum(text) => {
                self.word(text.len() as u64 + 1);
                self.block.extend(text.as_bytes());
            }
            Value::Entity(entity) => self.word(entity.id().into()),
            Value::Set(members) => {
                self.word(members.len() as u64);
                members.iter().for_each(|member| self.value(member));
            }
        }
    }

    #[inline]
    fn record(&mut self, record: &Record) {
        self.word(record.year() as u64);
        self.block.extend(record.weight().to_le_bytes());
        record.write_text(&mut self.block);
        // No UTF-8 holds this byte.
        self.block.push(0xff);
    }

    fn finish(&self) -> String {
        let mut hasher = self.hasher.clone();
        hasher.write(&self.block);
        format!("{:016x}", hasher.finish())
    }
}

/// A host, with each record hashed on its way there.
pub(super) struct Hashing<'a> {
    pub hash: &'a mut Hash,
    pub host: &'a mut dyn Host,
}

impl Host for Hashing<'_> {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        self.hash.record(record);
        self.host.record(record)
    }

    fn warning(&mut self, warning: &crate::Diagnostic, source: &crate::Source) {
        self.host.warning(warning, source);
    }

    fn debug(&mut self, text: &str) {
        self.host.debug(text);
    }

    fn poll(&mut self, years_done: u64) -> ControlFlow<()> {
        self.host.poll(years_done)
    }
}

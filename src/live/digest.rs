//! What a world came to, as a save of version 1 holds it. It is made from what a host can read.

use std::hash::Hasher;

use twox_hash::XxHash64;

use crate::history::{History, Record, Value};
use crate::save::Digest;

/// How much is gathered before it is hashed, which is quicker than hashing each small piece.
const BLOCK: usize = 8 << 10;

impl Digest {
    pub(super) fn of(world: &History) -> Digest {
        let mut history = Hash::default();
        world.records().for_each(|record| history.record(&record));
        Digest { state: Digest::of_state(world), history: history.finish() }
    }

    pub(super) fn of_state(world: &History) -> String {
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
        state.finish()
    }
}

#[derive(Default)]
struct Hash {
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

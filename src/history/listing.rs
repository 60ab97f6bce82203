//! Narrowing and ordering lists of entities.

use super::search::Needle;
use super::{Entity, Property, Value, World};
use foldhash::fast::FixedState;
use indexmap::IndexSet;
use std::borrow::Cow;

/// A whole number that sorts as the float does.
fn ordinal(number: f64) -> i64 {
    let bits = number.to_bits() as i64;
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

impl World {
    fn borrowed_name(&self, entity: &Entity) -> Cow<'_, str> {
        match self.type_of(entity).map(|ty| self.get(entity, ty.name_property())) {
            Some(Value::Text(name)) => name.into(),
            _ => self.name(entity).into(),
        }
    }

    /// Keeps the entities whose name holds a text, in either case.
    pub fn retain_named(&self, entities: &mut Vec<Entity>, part: &str) {
        let mut needle = Needle::new(part);
        entities.retain(|entity| {
            needle.haystack.clear();
            needle.haystack.extend(self.borrowed_name(entity).as_bytes());
            needle.is_found()
        });
    }

    /// Sorts entities by a property: an enum in written order, a reference by its name and a set by its size. What is
    /// unset is least, and equals keep their order.
    pub fn sort_entities(&self, entities: &mut Vec<Entity>, property: Property, descending: bool) {
        // Each text is compared once, however many have it. Until then its key is its place here.
        let mut texts = IndexSet::<Cow<str>, FixedState>::default();
        let key = |entity: &Entity| match self.get(entity, property) {
            Value::Null if property == property.owner().name_property() => {
                texts.insert_full(self.borrowed_name(entity)).0 as i64
            }
            Value::Null => -1,
            Value::Bool(_) | Value::Number(_) | Value::Enum(_) => self.bits(entity.row, property.id) as i64,
            Value::Float(number) | Value::Percentage(number) => ordinal(number),
            Value::Set(members) => members.len() as i64,
            Value::Text(text) => texts.insert_full(text.into()).0 as i64,
            Value::Entity(other) => texts.insert_full(self.borrowed_name(&other)).0 as i64,
        };
        let keys: Vec<_> = entities.iter().map(key).collect();
        let (mut order, mut ranks) = (Vec::from_iter(0..texts.len()), vec![0; texts.len()]);
        order.sort_by_cached_key(|&at| texts[at].to_lowercase());
        (0..).zip(order).for_each(|(rank, at)| ranks[at] = rank);
        let ranked = |key: i64| usize::try_from(key).ok().and_then(|at| ranks.get(at).copied()).unwrap_or(key);
        let keys = keys.into_iter().map(ranked).map(|key| if descending { !key } else { key });
        let mut keyed: Vec<_> = keys.zip(entities.drain(..)).collect();
        keyed.sort_by_key(|(key, _)| *key);
        entities.extend(keyed.into_iter().map(|(_, entity)| entity));
    }
}

//! Narrowing and ordering lists of entities.

use super::search::Needle;
use super::{Entity, Property, Value, World};
use std::cmp::Ordering;

/// What a value is sorted by. An unset one comes first.
#[derive(PartialEq, PartialOrd)]
enum Key {
    Unset,
    Whole(i64),
    Fraction(f64),
    Text(String),
}

impl World {
    /// Keeps the entities whose name holds a text, in either case.
    pub fn retain_named(&self, entities: &mut Vec<Entity>, part: &str) {
        let mut needle = Needle::new(part);
        entities.retain(|entity| {
            needle.haystack.clear();
            match self.type_of(entity).map(|ty| self.get(entity, ty.name_property())) {
                Some(Value::Text(name)) => needle.haystack.extend(name.as_bytes()),
                _ => needle.haystack.extend(self.name(entity).as_bytes()),
            }
            needle.is_found()
        });
    }

    /// Sorts entities by a property: an enum in written order, a reference by its name and a set by its size. Equals
    /// keep their order.
    pub fn sort_entities(&self, entities: &mut Vec<Entity>, property: Property, descending: bool) {
        let key = |entity: &Entity| match self.get(entity, property) {
            Value::Null if property == property.owner().name_property() => Key::Text(self.name(entity).to_lowercase()),
            Value::Null => Key::Unset,
            Value::Bool(_) | Value::Number(_) | Value::Enum(_) => Key::Whole(self.bits(entity.row, property.id) as i64),
            Value::Float(number) | Value::Percentage(number) => Key::Fraction(number),
            Value::Set(members) => Key::Whole(members.len() as i64),
            Value::Text(text) => Key::Text(text.to_lowercase()),
            Value::Entity(other) => Key::Text(self.name(&other).to_lowercase()),
        };
        let mut keyed: Vec<_> = entities.drain(..).map(|entity| (key(&entity), entity)).collect();
        keyed.sort_by(|(a, _), (b, _)| {
            let (a, b) = if descending { (b, a) } else { (a, b) };
            a.partial_cmp(b).unwrap_or(Ordering::Equal)
        });
        entities.extend(keyed.into_iter().map(|(_, entity)| entity));
    }
}

//! Values and changes in words, for someone who looks into a world and may want to ask on.

use super::entity::listed;
use super::{Change, Edit, Entity, History, Value};

impl History {
    /// An entity's name and id, as in `Ada Stone (Person:12)`.
    pub fn label(&self, entity: &Entity) -> String {
        format!("{} ({entity})", self.name(entity))
    }

    /// Like [`print`](History::print), but an entity has its id, `Null` is `null`, and an empty set `empty`.
    pub fn describe(&self, value: &Value) -> String {
        match value {
            Value::Null => "null".into(),
            Value::Entity(entity) => self.label(entity),
            Value::Set(members) if members.is_empty() => "empty".into(),
            Value::Set(members) => listed(members.iter().map(|member| self.describe(member))),
            _ => self.print(value),
        }
    }

    /// A change with its year and its rule, as in ``12: coin went from 3 to 5, by `trade` ``.
    pub fn describe_change(&self, change: &Change) -> String {
        let rule = self.firing(change.firing).map_or("", |firing| firing.rule);
        format!("{}: {}, by `{rule}`", change.year, self.describe_edit(change))
    }

    /// A value within a sentence, where text needs quotes.
    pub(super) fn mention(&self, value: &Value) -> String {
        if let Value::Text(text) = value { format!("\"{text}\"") } else { self.describe(value) }
    }

    pub(super) fn describe_edit(&self, change: &Change) -> String {
        let name = change.property.name();
        match &change.edit {
            Edit::Set { old: Value::Null, new } => format!("{name} became {}", self.mention(new)),
            Edit::Set { old, new } => format!("{name} went from {} to {}", self.mention(old), self.mention(new)),
            Edit::Added(member) => format!("{name} gained {}", self.mention(member)),
            Edit::Removed(member) => format!("{name} lost {}", self.mention(member)),
        }
    }
}

//! Entities and their properties, as they are now.

use super::{Entity, EntityType, History, Property, Value};
use crate::handles::value_of;
use crate::maps::dedup;
use crate::program::{PropId, TypeId};
use crate::words::Text;
use crate::world::prose::print_float;
use crate::world::table::Row;
use crate::world::texts::UNKNOWN;
use std::sync::Arc;

/// `A, B and C`.
pub(super) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = Vec::from_iter(items);
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

impl History {
    /// The entity that a text such as `Person:12` names.
    pub fn entity(&self, id: &str) -> Option<Entity> {
        let (ty, row) = id.split_once(':')?;
        self.entity_of(ty, row.parse().ok()?)
    }

    /// The entity of that type with that number, if there is one.
    pub fn entity_of(&self, type_name: &str, row: u32) -> Option<Entity> {
        let ty = TypeId(self.story.0.type_names.iter().position(|name| **name == *type_name)? as u32);
        Some(Entity::new(&self.story.0, ty, row)).filter(|entity| self.holds(entity))
    }

    /// An entity may come from another world.
    #[inline]
    pub(super) fn holds(&self, entity: &Entity) -> bool {
        let is_it = |name: &Arc<str>| Arc::ptr_eq(name, &entity.type_name) || *name == entity.type_name;
        self.story.0.type_names.get(entity.ty.index()).is_some_and(is_it)
            && (1..=self.machine.store.tables[entity.ty.index()].count()).contains(&entity.row)
    }

    /// The entities that have this name or, if the history is kept, had it. A singleton also answers to `T` and `#T`.
    pub fn entities_named(&self, name: &str) -> Vec<Entity> {
        let (story, store) = (&*self.story.0, &self.machine.store);
        let schema = &story.program.schema;
        let by_default = name.rsplit_once(' ').and_then(|(ty, row)| self.entity_of(ty, row.parse().ok()?));
        let mut found = Vec::from_iter(by_default.filter(|entity| entity.name(story, store) == name));
        let singleton = self.entity_of(name.strip_prefix('#').unwrap_or(name), 1);
        found.extend(singleton.filter(|entity| schema.types[entity.ty.index()].singleton));
        match store.texts.find(name) {
            Some(id) if store.ledger.is_kept() => found.extend(self.bearers(id)),
            Some(id) => {
                for ((ty, declared), table) in (0..).map(TypeId).zip(&schema.types).zip(&store.tables) {
                    let column = story.blueprint.layout.column(declared.name_prop);
                    let rows = (1..=table.count()).filter(|&row| table.get(row, column) == u64::from(id));
                    found.extend(rows.map(|row| Entity::new(story, ty, row)));
                }
            }
            None => {}
        }
        dedup(&mut found);
        found
    }

    /// An entity's name. One that this world does not hold is called by its type and number.
    pub fn name(&self, entity: &Entity) -> String {
        if self.holds(entity) { entity.name(&self.story.0, &self.machine.store) } else { entity.to_string() }
    }

    /// The entities of a type, oldest first.
    pub fn entities(&self, ty: EntityType) -> impl DoubleEndedIterator<Item = Entity> + ExactSizeIterator + use<'_> {
        let (story, id) = (&*self.story.0, ty.id);
        let count = if std::ptr::eq(story, ty.story) { self.machine.store.tables[id.index()].count() } else { 0 };
        (1..count + 1).map(move |row| Entity::new(story, id, row))
    }

    /// The properties of a type, without those that had gone from the story by this moment.
    pub fn properties<'a>(&self, ty: EntityType<'a>) -> impl Iterator<Item = Property<'a>> + Clone + use<'a> {
        let (year, is_past) = (self.year(), self.is_past);
        let is_there = move |gone: Option<i64>| gone.is_none_or(|gone| year < gone || year == gone && is_past);
        ty.properties().filter(move |it| is_there(it.gone_since()) || it.gone_since() == ty.gone_since())
    }

    /// The type of an entity, if this world holds it.
    pub fn type_of(&self, entity: &Entity) -> Option<EntityType<'_>> {
        self.holds(entity).then_some(EntityType { story: &self.story.0, id: entity.ty })
    }

    /// A property of an entity, if this world holds the entity and its type has the property.
    pub fn property(&self, entity: &Entity, name: &str) -> Option<Value<'_>> {
        Some(self.get(entity, self.type_of(entity)?.property(name)?))
    }

    /// A property of an entity, with no name to look up. It is `Null` if this world has no such entity with it.
    pub fn get(&self, entity: &Entity, property: Property) -> Value<'_> {
        let prop = property.id;
        if !self.has(entity, property) {
            Value::Null
        } else if property.is_set() {
            Value::Set(self.machine.store.sets(prop).members(entity.row).map(|bits| self.value(prop, bits)).collect())
        } else {
            self.value(prop, self.bits(entity.row, prop))
        }
    }

    pub(super) fn has(&self, entity: &Entity, property: Property) -> bool {
        std::ptr::eq(&*self.story.0, property.story) && property.owner().id == entity.ty && self.holds(entity)
    }

    /// What a property that is no set holds.
    #[inline]
    pub(super) fn bits(&self, row: Row, prop: PropId) -> u64 {
        self.machine.store.get(row, self.story.0.blueprint.layout.column(prop))
    }

    /// A value as a story prints it: an entity by its name, a set as `A, B and C`, and `Null` as `unknown`.
    pub fn print(&self, value: &Value) -> String {
        let float = |float: f64| {
            let mut page = Text::default();
            print_float(float, &mut page);
            page.as_str().to_owned()
        };
        match value {
            Value::Null => UNKNOWN.into(),
            Value::Bool(truth) => truth.to_string(),
            Value::Number(number) => number.to_string(),
            Value::Float(number) => float(*number),
            Value::Percentage(number) => float(*number) + "%",
            Value::Text(text) | Value::Enum(text) => (*text).into(),
            Value::Entity(entity) => self.name(entity),
            Value::Set(members) => listed(members.iter().map(|member| self.print(member))),
        }
    }

    /// What a property holds, or for a set one member.
    pub(crate) fn value(&self, prop: PropId, bits: u64) -> Value<'_> {
        value_of(&self.story.0, &self.machine.store.texts, self.story.0.program.schema.props[prop.index()].ty, bits)
    }
}

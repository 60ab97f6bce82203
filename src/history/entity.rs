//! Entities and their properties, as they are now.

use super::{EntityType, Property, World};
use crate::compile::Loaded;
use crate::order::dedup;
use crate::program::{PropId, Type, TypeId};
use crate::words::Text;
use crate::world::Store;
use crate::world::ledger::Raw;
use crate::world::prose::{Page, Piece, Printer, named, print_float};
use crate::world::table::Row;
use crate::world::texts::{TextId, Texts, UNKNOWN};
use crate::world::value::to_float;
use std::fmt;
use std::sync::Arc;

/// An entity of a world. It prints as `Person:12`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    pub(crate) ty: TypeId,
    pub(crate) row: Row,
    type_name: Arc<str>,
}

impl Entity {
    pub(crate) fn new(story: &Loaded, ty: TypeId, row: Row) -> Entity {
        Entity { ty, row, type_name: story.type_names[ty.index()].clone() }
    }

    /// The name of its type.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// Its number within its type, from 1.
    pub fn id(&self) -> u32 {
        self.row
    }

    pub(crate) fn name(&self, story: &Loaded, store: &Store) -> String {
        let mut page = Text::default();
        print_name(story, store, (self.ty, self.row), &mut page);
        page.as_str().to_owned()
    }
}

#[inline]
pub(super) fn print_name(story: &Loaded, store: &Store, (ty, row): (TypeId, Row), page: &mut impl Page) {
    let schema = &story.program.schema;
    let name = store.get(row, story.blueprint.layout.column(schema.types[ty.index()].name_prop));
    Printer { schema, texts: &store.texts }.piece(Piece::Value(Type::Entity(ty)), named(row, name), page);
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.type_name, self.row)
    }
}

/// What a property holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    /// An unset string, enum or reference.
    Null,
    /// A `bool`.
    Bool(bool),
    /// A `number`.
    Number(i64),
    /// A `float`.
    Float(f64),
    /// A `percentage`, from 0 to 100.
    Percentage(f64),
    /// A `string`.
    Text(&'a str),
    /// A value of an enum, as it prints.
    Enum(&'a str),
    /// A reference.
    Entity(Entity),
    /// The members of a set, in the order of adding.
    Set(Vec<Value<'a>>),
}

/// `A, B and C`.
pub(super) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = Vec::from_iter(items);
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

impl World {
    /// The entity that a text such as `Person:12` names.
    pub fn entity(&self, id: &str) -> Option<Entity> {
        let (ty, row) = id.split_once(':')?;
        self.find(ty, row.parse().ok()?)
    }

    fn find(&self, type_name: &str, row: Row) -> Option<Entity> {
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
        let by_default = name.rsplit_once(' ').and_then(|(ty, row)| self.find(ty, row.parse().ok()?));
        let mut found = Vec::from_iter(by_default.filter(|entity| entity.name(story, store) == name));
        let singleton = self.find(name.strip_prefix('#').unwrap_or(name), 1);
        found.extend(singleton.filter(|entity| schema.types[entity.ty.index()].singleton));
        if let Some(id) = store.texts.find(name).map(u64::from) {
            for ((ty, declared), table) in (0..).map(TypeId).zip(&schema.types).zip(&store.tables) {
                let column = story.blueprint.layout.column(declared.name_prop);
                let rows = (1..=table.count()).filter(|&row| table.get(row, column) == id);
                found.extend(rows.map(|row| Entity::new(story, ty, row)));
            }
            for (_, entry) in store.ledger.entries() {
                if let Raw::Changed(prop, row, value) = entry
                    && let ty = schema.props[prop.index()].owner
                    && (value, prop) == (id, schema.types[ty.index()].name_prop)
                {
                    found.push(Entity::new(story, ty, row));
                }
            }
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
    pub(super) fn value(&self, prop: PropId, bits: u64) -> Value<'_> {
        value_of(&self.story.0, &self.machine.store.texts, self.story.0.program.schema.props[prop.index()].ty, bits)
    }
}

pub(super) fn value_of<'a>(story: &'a Loaded, texts: &'a Texts, ty: Type, bits: u64) -> Value<'a> {
    let schema = &story.program.schema;
    match ty {
        Type::Bool => Value::Bool(bits != 0),
        Type::Number => Value::Number(bits as i64),
        Type::Float => Value::Float(to_float(bits)),
        Type::Percentage => Value::Percentage(to_float(bits)),
        Type::Text if bits != 0 => Value::Text(texts.get(bits as TextId)),
        Type::Enum(id) if bits != 0 => Value::Enum(&schema.enums[id.index()].values[bits as usize - 1]),
        Type::Entity(ty) if bits != 0 => Value::Entity(Entity::new(story, ty, bits as Row)),
        _ => Value::Null,
    }
}

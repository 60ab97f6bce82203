//! An entity, and what a property holds.

use crate::compile::Loaded;
use crate::program::value::to_float;
use crate::program::{Type, TypeId};
use crate::words::Text;
use crate::world::Store;
use crate::world::prose::{Page, Piece, Printer, named};
use crate::world::table::Row;
use crate::world::texts::{TextId, Texts};
use std::fmt;
use std::sync::Arc;

/// An entity of a world. It prints as `Person:12`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    pub(crate) ty: TypeId,
    pub(crate) row: Row,
    pub(crate) type_name: Arc<str>,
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
pub(crate) fn print_name(story: &Loaded, store: &Store, (ty, row): (TypeId, Row), page: &mut impl Page) {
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

pub(crate) fn value_of<'a>(story: &'a Loaded, texts: &'a Texts, ty: Type, bits: u64) -> Value<'a> {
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

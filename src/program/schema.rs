//! Types, properties and enums: the shape of a world.
//!
//! A value is 64 bits with no tag. A bool is 0 or 1, a number an `i64`, a float or percentage the bits of an `f64`,
//! an enum its number, and a reference its row. All bits 0 is the unset value of every type.

use super::{EnumId, PropId, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// No value: a statement.
    Void,
    Bool,
    Number,
    Float,
    Percentage,
    Text,
    Enum(EnumId),
    Entity(TypeId),
    /// The members that a set property had, held for `$old`. No other expression has this type.
    OldSet(PropId),
}

impl Type {
    pub(crate) fn is_float(self) -> bool {
        matches!(self, Type::Float | Type::Percentage)
    }
}

#[derive(Default)]
pub(crate) struct Schema {
    /// [`Schema::TIME`] comes first.
    pub types: Vec<EntityType>,
    pub props: Vec<Prop>,
    pub enums: Vec<Enum>,
}

impl Schema {
    /// The built-in singleton `Time`.
    pub(crate) const TIME: TypeId = TypeId(0);
    /// `Time.year`.
    pub(crate) const YEAR: PropId = PropId(0);
}

pub(crate) struct EntityType {
    pub name: String,
    /// Its one entity is row 1.
    pub singleton: bool,
    pub secret: bool,
    /// The built-in `name`.
    pub name_prop: PropId,
    /// All of its properties, `name` among them. `id` is the row, and no property.
    pub props: Vec<PropId>,
    /// What `related` climbs: up to two references to this same type.
    pub parents: Vec<PropId>,
}

pub(crate) struct Prop {
    pub name: String,
    pub owner: TypeId,
    /// For a set, the type of its members.
    pub ty: Type,
    pub is_set: bool,
}

pub(crate) struct Enum {
    /// As printed, with `_` as a space. Value 1 comes first.
    pub values: Vec<String>,
}

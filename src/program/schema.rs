//! Types, properties and enums: the shape of a world.
//!
//! A value is 64 bits with no tag. A bool is 0 or 1, a number an `i64`, a float or percentage the bits of an `f64`,
//! an enum its number, and a reference its row. All bits 0 is the unset value of every type.

use super::{Calendar, EnumId, MapSpec, PropId, TypeId};
use crate::maps::Set;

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

    pub(crate) fn is_nullable(self) -> bool {
        matches!(self, Type::Text | Type::Enum(_) | Type::Entity(_))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Schema {
    /// [`Schema::TIME`] comes first.
    pub types: Vec<EntityType>,
    pub props: Vec<Prop>,
    pub enums: Vec<Enum>,
    pub map: Option<MapSpec>,
    /// The first type that is imported from polygons.
    pub shaped: Option<TypeId>,
    pub calendar: Option<Calendar>,
}

impl Schema {
    /// The built-in singleton `Time`.
    pub(crate) const TIME: TypeId = TypeId(0);
    /// `Time.year`.
    pub(crate) const YEAR: PropId = PropId(0);

    /// Each type and name by which the story calls an entity.
    pub(crate) fn named(&self) -> impl Iterator<Item = (TypeId, &str)> {
        (0..).map(TypeId).zip(&self.types).flat_map(|(id, ty)| ty.named.iter().map(move |name| (id, &**name)))
    }

    /// Whether a type is that of secret entities.
    pub(crate) fn hides(&self, ty: Type) -> bool {
        matches!(ty, Type::Entity(id) if self.types[id.index()].secret)
    }

    /// Whether a property is secret: itself, or as one of a secret type, or as one that refers to such a type.
    pub(crate) fn is_secret(&self, prop: PropId) -> bool {
        let prop = &self.props[prop.index()];
        prop.secret || self.types[prop.owner.index()].secret || self.hides(prop.ty)
    }

    /// Whether a type is secret, and whether its names are.
    pub(crate) fn secrecy(&self, ty: TypeId) -> [bool; 2] {
        let ty = &self.types[ty.index()];
        [ty.secret, self.props[ty.name_prop.index()].secret]
    }

    /// Whether a type or an enum has this name.
    pub(crate) fn has_type(&self, name: &str) -> bool {
        self.types.iter().map(|it| &it.name).chain(self.enums.iter().map(|it| &it.name)).any(|it| it == name)
    }

    /// As a story writes it.
    pub(crate) fn type_name(&self, ty: Type) -> &str {
        match ty {
            Type::Bool => "bool",
            Type::Number => "number",
            Type::Float => "float",
            Type::Percentage => "percentage",
            Type::Text => "string",
            Type::Enum(id) => &self.enums[id.index()].name,
            Type::Entity(id) => &self.types[id.index()].name,
            Type::Void | Type::OldSet(_) => "",
        }
    }

    /// Gives each role that no attribute has given to the property with the usual name, if it is of the right type.
    pub(crate) fn default_roles(&mut self) {
        for (id, ty) in (0..).map(TypeId).zip(&mut self.types) {
            let props = || ty.props.iter().map(|&prop| (prop, &self.props[prop.index()]));
            let find = |name: &str, holds: Type| {
                props().find(|(_, prop)| prop.name == name && prop.ty == holds && !prop.is_set).map(|(id, _)| id)
            };
            let refers = props().any(|(_, prop)| matches!(prop.ty, Type::Entity(_)));
            let years = find("start_year", Type::Number).zip(find("end_year", Type::Number));
            let given = ty.roles;
            ty.roles = Roles {
                partner: given.partner.or(find("partner", Type::Entity(id))),
                born: given.born.or(find("birthdate", Type::Number)),
                died: given.died.or(find("deathdate", Type::Number)),
                alive: given.alive.or(find("alive", Type::Bool).filter(|_| given.dead.is_none())),
                period: given.period.or(years.filter(|_| !refers)),
                ..given
            };
        }
    }
}

#[derive(Clone)]
pub(crate) struct EntityType {
    pub name: String,
    /// The names that `@was` gives it.
    pub was: Vec<String>,
    /// If only the past of a saved world has it, the year since which no story has.
    pub gone: Option<i64>,
    pub doc: Option<String>,
    /// Its one entity is row 1.
    pub singleton: bool,
    /// Whether row 1 is there before anything is created: it is a singleton, or was one.
    pub has_first: bool,
    pub secret: bool,
    /// Whether readers are spared it.
    pub internal: bool,
    /// The built-in `name`.
    pub name_prop: PropId,
    /// All of its properties, `name` among them. `id` is the row, and no property.
    pub props: Vec<PropId>,
    /// What `related` climbs: up to two references to this same type.
    pub parents: Vec<PropId>,
    /// The properties of its `@key`. They are written as an entity is created, and never again.
    pub key: Vec<PropId>,
    /// The names by which the story calls entities of the type, as in `Place:'Aldmere'`.
    pub named: Set<Box<str>>,
    pub roles: Roles,
}

/// What properties mean to families, chronicles and maps.
#[derive(Clone, Copy, Default)]
pub(crate) struct Roles {
    pub partner: Option<PropId>,
    pub born: Option<PropId>,
    pub died: Option<PropId>,
    pub alive: Option<PropId>,
    pub dead: Option<PropId>,
    /// Its first year and its last.
    pub period: Option<(PropId, PropId)>,
    /// Whether it is marked `@population`.
    pub population: bool,
    /// The reference to what it is in.
    pub place: Option<PropId>,
    pub territory: Option<PropId>,
    pub roads: Option<PropId>,
}

#[derive(Clone)]
pub(crate) struct Prop {
    pub name: String,
    /// The names that `@was` gives it.
    pub was: Vec<String>,
    /// If only the past of a saved world has it, the year since which no story has.
    pub gone: Option<i64>,
    pub owner: TypeId,
    /// For a set, the type of its members.
    pub ty: Type,
    pub is_set: bool,
    pub secret: bool,
    pub internal: bool,
    pub doc: Option<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Enum {
    pub name: String,
    /// The names that `@was` gives it.
    pub was: Vec<String>,
    /// If only the past of a saved world has it, the year since which no story has.
    pub gone: Option<i64>,
    pub doc: Option<String>,
    /// As printed, with `_` as a space. Value 1 comes first.
    pub values: Vec<String>,
    /// How many of those, at their end, only the past of a saved world has.
    pub gone_values: usize,
}

impl Enum {
    /// The number of values that the story gives it.
    pub(crate) fn written(&self) -> usize {
        self.values.len() - self.gone_values
    }
}

//! The shape of a story's worlds: its types, their properties, its enums, and what the properties mean.

use crate::compile::Loaded;
use crate::program::{self, EnumId, PropId, Type, TypeId};
use std::fmt;

/// Defines a handle on a part of the schema, which is equal only to the same part of the same story.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $id:ty, $list:ident, $declared:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a> {
            pub(crate) story: &'a Loaded,
            pub(crate) id: $id,
        }

        impl<'a> $name<'a> {
            pub(crate) fn declared(self) -> &'a $declared {
                &self.story.program.schema.$list[self.id.index()]
            }

            /// Its name in the story.
            pub fn name(self) -> &'a str {
                &self.declared().name
            }

            /// If only the past of a saved world has it, the year since which no story has.
            pub fn gone_since(self) -> Option<i64> {
                self.declared().gone
            }

            /// The `///` lines above it.
            pub fn doc(self) -> Option<&'a str> {
                self.declared().doc.as_deref()
            }

            /// Its place among all of its kind in the story, from 0 and with no gaps.
            pub fn index(self) -> usize {
                self.id.index()
            }
        }

        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self.story, other.story) && self.id == other.id
            }
        }

        impl Eq for $name<'_> {}

        impl fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.name()).finish()
            }
        }
    };
}

handle!(
    /// An `entity` or a `singleton` of a story.
    EntityType, TypeId, types, program::EntityType
);
handle!(
    /// A property of one type.
    Property, PropId, props, program::Prop
);
handle!(
    /// An `enum` of a story.
    EnumType, EnumId, enums, program::Enum
);

/// What a property holds, or what the members of a set are. It prints as a story writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType<'a> {
    /// `bool`.
    Bool,
    /// `number`.
    Number,
    /// `float`.
    Float,
    /// `percentage`.
    Percentage,
    /// `string`.
    Text,
    /// A value of this enum.
    Enum(EnumType<'a>),
    /// A reference to this type.
    Entity(EntityType<'a>),
}

/// What a type's properties mean, by its attributes or else by their names.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Roles<'a> {
    /// Up to two references to the same type.
    pub parents: Vec<Property<'a>>,
    /// A reference to the same type.
    pub partner: Option<Property<'a>>,
    /// The year of birth.
    pub born: Option<Property<'a>>,
    /// The year of death.
    pub died: Option<Property<'a>>,
    /// True in life.
    pub alive: Option<Property<'a>>,
    /// True after death.
    pub dead: Option<Property<'a>>,
    /// The first and the last year of a period. A last year of 0 means that it goes on.
    pub period: Option<(Property<'a>, Property<'a>)>,
}

impl<'a> EntityType<'a> {
    /// Its entity of that number, from 1, which a world may or may not hold.
    pub fn entity(self, id: u32) -> super::Entity {
        super::Entity::new(self.story, self.id, id)
    }

    /// Whether it has exactly one entity.
    pub fn is_singleton(self) -> bool {
        self.declared().singleton
    }

    /// Whether it is marked `@secret`.
    pub fn is_secret(self) -> bool {
        self.declared().secret
    }

    /// Whether it is marked `@internal`: bookkeeping, which readers are spared.
    pub fn is_internal(self) -> bool {
        self.declared().internal
    }

    /// Whether a property tells if an entity lives, or when it died.
    pub fn can_be_alive(self) -> bool {
        let roles = self.declared().roles;
        roles.alive.or(roles.dead).or(roles.died).is_some()
    }

    /// Its properties: the built-in `name`, then the others in written order, then any that are gone. `id` is none of them.
    pub fn properties(self) -> impl ExactSizeIterator<Item = Property<'a>> + Clone {
        self.declared().props.iter().map(move |&id| Property { story: self.story, id })
    }

    /// The property of that name.
    pub fn property(self, name: &str) -> Option<Property<'a>> {
        self.properties().find(|property| property.name() == name)
    }

    /// The built-in `name`.
    pub fn name_property(self) -> Property<'a> {
        Property { story: self.story, id: self.declared().name_prop }
    }

    /// What its properties mean.
    pub fn roles(self) -> Roles<'a> {
        let (roles, property) = (self.declared().roles, |id| Property { story: self.story, id });
        Roles {
            parents: self.declared().parents.iter().copied().map(property).collect(),
            partner: roles.partner.map(property),
            born: roles.born.map(property),
            died: roles.died.map(property),
            alive: roles.alive.map(property),
            dead: roles.dead.map(property),
            period: roles.period.map(|(from, to)| (property(from), property(to))),
        }
    }
}

impl<'a> Property<'a> {
    /// The type that has it.
    pub fn owner(self) -> EntityType<'a> {
        EntityType { story: self.story, id: self.declared().owner }
    }

    /// What it holds, or for a set what its members are.
    pub fn value_type(self) -> ValueType<'a> {
        ValueType::of(self.story, self.declared().ty)
    }

    /// Whether it is a set, `[T]`.
    pub fn is_set(self) -> bool {
        self.declared().is_set
    }

    /// Whether it is marked `@secret` itself. Its type may be secret too, or the one that it refers to.
    pub fn is_secret(self) -> bool {
        self.declared().secret
    }

    /// Whether it is marked `@internal` itself.
    pub fn is_internal(self) -> bool {
        self.declared().internal
    }
}

impl<'a> EnumType<'a> {
    /// Its values in written order, as they print.
    pub fn values(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.declared().values.iter().map(String::as_str)
    }
}

impl<'a> ValueType<'a> {
    pub(crate) fn of(story: &'a Loaded, ty: Type) -> Self {
        match ty {
            Type::Bool => ValueType::Bool,
            Type::Number => ValueType::Number,
            Type::Float => ValueType::Float,
            Type::Percentage => ValueType::Percentage,
            Type::Text => ValueType::Text,
            Type::Enum(id) => ValueType::Enum(EnumType { story, id }),
            Type::Entity(id) => ValueType::Entity(EntityType { story, id }),
            Type::Void | Type::OldSet(_) => unreachable!("no property or parameter has this type"),
        }
    }
}

impl fmt::Display for ValueType<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            ValueType::Bool => "bool",
            ValueType::Number => "number",
            ValueType::Float => "float",
            ValueType::Percentage => "percentage",
            ValueType::Text => "string",
            ValueType::Enum(ty) => ty.name(),
            ValueType::Entity(ty) => ty.name(),
        })
    }
}

//! Every type, property and enum that a world has ever had, by their numbers.

use serde::{Deserialize, Serialize};

use super::SaveError;
use super::format::{ensure, item};
use crate::maps::Map;
use crate::program::{EnumId, PropId, Schema, Type, TypeId};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub(super) types: Vec<TypeShape>,
    pub(super) props: Vec<PropShape>,
    pub(super) enums: Vec<EnumShape>,
}

/// What a thing is called, and what its `@was` says that it was called.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Names {
    pub name: String,
    pub was: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct TypeShape {
    pub names: Names,
    /// The year since which no story has had it.
    pub gone: Option<i64>,
    pub singleton: bool,
    /// Whether its first entity is older than the log, as a singleton's is.
    pub has_first: bool,
    pub secret: bool,
    pub internal: bool,
    pub name: u32,
    pub parents: Vec<u32>,
    /// Its partner, birth, death, being alive, being dead, and the two ends of a period.
    pub roles: [Option<u32>; 7],
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PropShape {
    pub names: Names,
    pub gone: Option<i64>,
    pub owner: u32,
    /// For a set, that of its members.
    pub kind: Kind,
    pub is_set: bool,
    pub secret: bool,
    pub internal: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct EnumShape {
    pub names: Names,
    pub gone: Option<i64>,
    /// As they print, each with whether the story has it. A value in a save is a place here, from 1.
    pub values: Vec<(String, bool)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Kind {
    Bool,
    Number,
    Float,
    Percentage,
    Text,
    Enum(u32),
    Entity(u32),
}

/// What each number stands for in one story.
#[derive(Clone)]
pub(crate) struct Ids {
    pub(super) types: Vec<TypeId>,
    pub(super) props: Vec<PropId>,
    pub(super) enums: Vec<EnumId>,
    /// By enum and value, with `null` first.
    pub(super) values: Vec<Vec<u32>>,
}

/// The other way round: by the ids of a story.
pub(super) struct Numbers {
    pub types: Vec<u32>,
    pub props: Vec<u32>,
    enums: Vec<u32>,
    pub values: Vec<Vec<u32>>,
}

fn inverse(ids: impl ExactSizeIterator<Item = u32>) -> Vec<u32> {
    let mut numbers = vec![0; ids.len()];
    ids.zip(0..).for_each(|(id, number)| numbers[id as usize] = number);
    numbers
}

impl Ids {
    /// For a world that this story begins.
    pub(crate) fn first(schema: &Schema) -> Ids {
        Ids {
            types: (0..schema.types.len() as u32).map(TypeId).collect(),
            props: (0..schema.props.len() as u32).map(PropId).collect(),
            enums: (0..schema.enums.len() as u32).map(EnumId).collect(),
            values: schema.enums.iter().map(|it| (0..=it.values.len() as u32).collect()).collect(),
        }
    }

    pub(crate) fn number_of(&self, ty: TypeId) -> u32 {
        self.numbers().types[ty.index()]
    }

    pub(super) fn numbers(&self) -> Numbers {
        let enums = inverse(self.enums.iter().map(|id| id.0));
        Numbers {
            types: inverse(self.types.iter().map(|id| id.0)),
            props: inverse(self.props.iter().map(|id| id.0)),
            values: enums.iter().map(|&number| inverse(self.values[number as usize].iter().copied())).collect(),
            enums,
        }
    }

    pub(super) fn ty(&self, kind: Kind) -> Result<Type, SaveError> {
        Ok(match kind {
            Kind::Bool => Type::Bool,
            Kind::Number => Type::Number,
            Kind::Float => Type::Float,
            Kind::Percentage => Type::Percentage,
            Kind::Text => Type::Text,
            Kind::Enum(number) => Type::Enum(*item(&self.enums, number)?),
            Kind::Entity(number) => Type::Entity(*item(&self.types, number)?),
        })
    }
}

impl Numbers {
    pub(super) fn kind(&self, ty: Type) -> Kind {
        match ty {
            Type::Bool => Kind::Bool,
            Type::Number => Kind::Number,
            Type::Float => Kind::Float,
            Type::Percentage => Kind::Percentage,
            Type::Text => Kind::Text,
            Type::Enum(id) => Kind::Enum(self.enums[id.index()]),
            Type::Entity(id) => Kind::Entity(self.types[id.index()]),
            Type::Void | Type::OldSet(_) => unreachable!("no value that is saved has this type"),
        }
    }
}

impl Shape {
    pub(super) fn new(schema: &Schema, ids: &Ids, numbers: &Numbers) -> Shape {
        let names = |name: &str, was: &[String]| Names { name: name.into(), was: was.into() };
        let number = |prop: PropId| numbers.props[prop.index()];
        let types = ids.types.iter().map(|id| &schema.types[id.index()]).map(|ty| TypeShape {
            names: names(&ty.name, &ty.was),
            gone: ty.gone,
            singleton: ty.singleton,
            has_first: ty.has_first,
            secret: ty.secret,
            internal: ty.internal,
            name: number(ty.name_prop),
            parents: ty.parents.iter().copied().map(number).collect(),
            roles: {
                let (roles, (from, to)) = (ty.roles, ty.roles.period.unzip());
                [roles.partner, roles.born, roles.died, roles.alive, roles.dead, from, to].map(|role| role.map(number))
            },
        });
        let props = ids.props.iter().map(|id| &schema.props[id.index()]).map(|prop| PropShape {
            names: names(&prop.name, &prop.was),
            gone: prop.gone,
            owner: numbers.types[prop.owner.index()],
            kind: numbers.kind(prop.ty),
            is_set: prop.is_set,
            secret: prop.secret,
            internal: prop.internal,
        });
        let enums = ids.enums.iter().map(|id| &schema.enums[id.index()]).zip(&ids.values).map(|(it, values)| {
            let value = |&value: &u32| (it.values[value as usize - 1].clone(), value as usize <= it.written());
            EnumShape {
                names: names(&it.name, &it.was),
                gone: it.gone,
                values: values[1..].iter().map(value).collect(),
            }
        });
        Shape { types: types.collect(), props: props.collect(), enums: enums.collect() }
    }

    /// For the types and properties of the story that it was made from, the ids that they have now.
    pub(crate) fn find(&self, then: &Schema, now: &Ids) -> Option<(Vec<TypeId>, Vec<PropId>)> {
        let types: Map<_, _> = self.types.iter().map(|it| &it.names.name).zip(0..).collect();
        let props: Map<_, _> = self.props.iter().map(|it| (it.owner, &it.names.name)).zip(&now.props).collect();
        let numbers: Vec<u32> = then.types.iter().map(|it| types.get(&it.name).copied()).collect::<Option<_>>()?;
        let props = then.props.iter().map(|it| props.get(&(numbers[it.owner.index()], &it.name)).map(|id| **id));
        Some((numbers.iter().map(|&number| now.types[number as usize]).collect(), props.collect::<Option<_>>()?))
    }

    /// Sees that its numbers stand for what they should, and that it has all which the shape before it had.
    pub(super) fn verify(&self, before: Option<&Shape>) -> Result<(), SaveError> {
        const WRONG: &str = "its types do not agree";
        for prop in &self.props {
            item(&self.types, prop.owner)?;
            match prop.kind {
                Kind::Enum(number) => _ = item(&self.enums, number)?,
                Kind::Entity(number) => _ = item(&self.types, number)?,
                _ => {}
            }
        }
        let holds = |prop: u32, owner: u32, kind: Kind| {
            item(&self.props, prop).and_then(|it| ensure((it.owner, it.kind, it.is_set) == (owner, kind, false), WRONG))
        };
        holds(0, 0, Kind::Number)?;
        ensure(
            self.types[0].singleton && self.types[0].names.name == "Time" && self.props[0].names.name == "year",
            WRONG,
        )?;
        for (ty, number) in self.types.iter().zip(0..) {
            let (own, year) = (Kind::Entity(number), Kind::Number);
            let roles = ty.roles.iter().zip([own, year, year, Kind::Bool, Kind::Bool, year, year]);
            let roles = roles.filter_map(|(role, kind)| Some(((*role)?, kind)));
            let mut all = roles.chain(ty.parents.iter().map(|&parent| (parent, own))).chain([(ty.name, Kind::Text)]);
            all.try_for_each(|(prop, kind)| holds(prop, number, kind))?;
            ensure(ty.parents.len() <= 2 && (ty.has_first || !ty.singleton), WRONG)?;
        }
        let Some(before) = before else { return Ok(()) };
        let keeps_values = |(a, b): (&EnumShape, &EnumShape)| a.values.len() <= b.values.len();
        let keeps_all = before.types.len() <= self.types.len()
            && before.types.iter().zip(&self.types).all(|(a, b)| a.has_first <= b.has_first)
            && before.props.iter().map(|it| it.owner).eq(self.props.iter().take(before.props.len()).map(|it| it.owner))
            && before.enums.len() <= self.enums.len()
            && before.enums.iter().zip(&self.enums).all(keeps_values);
        ensure(keeps_all, WRONG)
    }
}

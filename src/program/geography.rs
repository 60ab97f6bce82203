//! What a story says of where things are.

use super::{Expr, Local, PropId, RoutineId, Schema, Type, TypeId};
use crate::land::Form;

/// How the name of the rule that makes the land begins. Its size and form follow.
pub(crate) const MAP_RULE: &str = "@map";

/// What a property that `@map` brings holds.
#[derive(Clone, Copy)]
pub(crate) enum Holds {
    Plain(Type),
    Cell,
    Cells,
    Biome,
}

/// The properties that `@map` brings, each with a line on it.
pub(crate) const CELL_PROPERTIES: [(&str, Holds, &str); 11] = [
    ("x", Holds::Plain(Type::Float), "How far east it is, from 0 to 1,000."),
    ("y", Holds::Plain(Type::Float), "How far south it is, from 0 to 700."),
    ("neighbours", Holds::Cells, "The cells that it touches."),
    ("height", Holds::Plain(Type::Number), "From -100 to 100. The sea is below 0."),
    ("water", Holds::Plain(Type::Bool), "Whether it is sea or lake."),
    ("coast", Holds::Plain(Type::Bool), "Whether it is land beside water."),
    ("river", Holds::Plain(Type::Number), "The flow of its river, or 0."),
    ("downstream", Holds::Cell, "The cell that its water runs to, which is no higher."),
    ("rain", Holds::Plain(Type::Percentage), "From 0% in the driest desert to 100%."),
    ("warmth", Holds::Plain(Type::Percentage), "From 0% on the ice to 100%."),
    ("biome", Holds::Biome, "What grows there."),
];

/// A story's `@map`. Its cells are the first entities of the type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MapSpec {
    pub ty: TypeId,
    pub cells: usize,
    pub form: Form,
    /// One for each of [`CELL_PROPERTIES`].
    pub props: [PropId; CELL_PROPERTIES.len()],
}

/// `travel`, or with `toward` the first step of that way. Both ends are of the type that has the set.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Journey {
    pub ends: [Expr; 2],
    pub set: PropId,
    pub toward: bool,
    pub toll: Option<Toll>,
}

/// What a step costs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Toll {
    /// The story's function. Journeys that share it and a set share their searches.
    pub function: RoutineId,
    /// Declared as the two ends of the step.
    pub step: [Local; 2],
    /// A float, which reads no other local from outside it.
    pub cost: Expr,
}

impl Schema {
    pub(crate) fn property(&self, ty: TypeId, name: &str) -> Option<PropId> {
        self.types[ty.index()].props.iter().copied().find(|prop| self.props[prop.index()].name == name)
    }

    /// A type's own `x` and `y`, if it has both and they are numbers or floats.
    pub(crate) fn axes(&self, ty: TypeId) -> Option<[PropId; 2]> {
        let is_axis = |prop: &PropId| {
            let prop = &self.props[prop.index()];
            matches!(prop.ty, Type::Number | Type::Float) && !prop.is_set
        };
        Some([self.property(ty, "x").filter(is_axis)?, self.property(ty, "y").filter(is_axis)?])
    }

    /// Follows `@place` from a type to the first that has something. Gives the properties on the way, and that thing.
    pub(crate) fn placed<T>(
        &self,
        mut ty: TypeId,
        mut find: impl FnMut(TypeId) -> Option<T>,
    ) -> Option<(Vec<PropId>, T)> {
        let mut hops = vec![];
        loop {
            if let Some(found) = find(ty) {
                return Some((hops, found));
            }
            let hop = self.types[ty.index()].roles.place.filter(|hop| !hops.contains(hop))?;
            let Type::Entity(next) = self.props[hop.index()].ty else { return None };
            hops.push(hop);
            ty = next;
        }
    }
}

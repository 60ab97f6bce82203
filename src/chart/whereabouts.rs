//! What a reader who explores a map asks of it: which things are on it, where, and what else it could be coloured by.

use super::{Chart, Colouring, cell_type, has_map, sites};
use crate::atlas::Scene;
use crate::program::{PropId, Schema, Type, TypeId};
use crate::world::table::Row;

/// Whether a type's entities can have a place, or hold the `@territory`.
pub(crate) fn is_on_map(schema: &Schema, ty: TypeId) -> bool {
    let holds = |by: Colouring| Some(by.ty) == cell_type(schema) && value_type(schema, &by.path) == Type::Entity(ty);
    hops(schema, ty).is_some() || has_map(schema) && Colouring::usual(schema).is_some_and(holds)
}

/// How many `@place`s lie between a type and an `x` and a `y`.
pub(crate) fn hops(schema: &Schema, ty: TypeId) -> Option<usize> {
    schema.placed(ty, |ty| schema.axes(ty)).map(|(hops, _)| hops.len())
}

fn value_type(schema: &Schema, path: &[PropId]) -> Type {
    schema.props[path[path.len() - 1].index()].ty
}

impl Colouring {
    /// The properties of the cells and the places, and of what those refer to, but for any that only tell things apart.
    pub(crate) fn offered(schema: &Schema) -> Vec<Colouring> {
        let cells = cell_type(schema);
        let telling = move |ty: TypeId| {
            let declared = &schema.types[ty.index()];
            declared.props.iter().copied().filter(move |&prop| {
                let it = &schema.props[prop.index()];
                let is_own = prop == declared.name_prop || matches!(&*it.name, "id" | "x" | "y" | "colour" | "color");
                !is_own && !it.is_set && !it.internal && Some(it.ty) != cells.map(Type::Entity)
            })
        };
        let mut offered = vec![];
        for ty in cells.into_iter().chain(sites::types(schema)) {
            for prop in telling(ty) {
                offered.push(Colouring::new(schema, vec![prop]));
                if let Type::Entity(next) = value_type(schema, &[prop]) {
                    offered.extend(telling(next).map(|then| Colouring::new(schema, vec![prop, then])));
                }
            }
        }
        offered
    }

    /// As [`Colouring::chosen`] reads it.
    pub(crate) fn text(&self, schema: &Schema) -> String {
        let ty = (Some(self.ty) != cell_type(schema)).then(|| &*schema.types[self.ty.index()].name);
        Vec::from_iter(ty.into_iter().chain(self.path.iter().map(|prop| &*schema.props[prop.index()].name))).join(".")
    }
}

impl Chart<'_> {
    /// The entity that each of a scene's areas stands for, if they stand for any. `sites` came with the scene.
    pub(crate) fn holders(self, by: &Colouring, scene: &Scene, sites: &[(TypeId, Row)]) -> Vec<Option<(TypeId, Row)>> {
        let mut holders = vec![None; scene.areas.len()];
        let Type::Entity(ty) = value_type(self.schema(), &by.path) else { return holders };
        let cells = scene.cells.iter().copied().zip(1..);
        for (area, row) in cells.chain(scene.sites.iter().zip(sites).map(|(site, &(_, row))| (site.area, row))) {
            if let Some(area) = area {
                let follow = || (ty, by.path.iter().fold(row, |row, &hop| self.bits(row, hop) as Row));
                holders[area as usize].get_or_insert_with(follow);
            }
        }
        holders
    }
}

//! From a world to what [`atlas`](crate::atlas) draws: its ground, its soils, and the scene of a year.

mod colouring;
mod sites;
mod whereabouts;

pub(crate) use colouring::Colouring;
pub(crate) use whereabouts::{hops, is_on_map};

use crate::atlas::{Ground, Plane, Soil};
use crate::history::History;
use crate::land::{Biome, Mesh};
use crate::program::value::to_float;
use crate::program::{PropId, Schema, Type, TypeId};
use crate::sheet::shapes::Polygon;
use crate::world::spot::Spot;
use crate::world::table::Row;

/// What the reader of a map may know.
pub(crate) trait Sight {
    fn shows(&self, prop: PropId) -> bool;

    /// The number by which the reader knows an entity, if at all.
    fn number(&self, ty: TypeId, row: Row) -> Option<u32>;

    /// What an entity with this name, or with none that is shown, is called.
    fn label(&self, ty: TypeId, row: Row, name: Option<&str>) -> String;
}

/// A world, or a past year of one, as one reader sees it.
#[derive(Clone, Copy)]
pub(crate) struct Chart<'a> {
    pub world: &'a History,
    pub sight: &'a dyn Sight,
}

/// The type whose entities have shapes.
pub(crate) fn cell_type(schema: &Schema) -> Option<TypeId> {
    schema.map.map(|map| map.ty).or(schema.shaped)
}

/// Whether a story has anything to draw.
pub(crate) fn has_map(schema: &Schema) -> bool {
    (0..schema.types.len() as u32).any(|ty| schema.axes(TypeId(ty)).is_some())
}

impl<'a> Chart<'a> {
    /// The page, with the shapes of the cells. That of the present serves for every past year too.
    pub(crate) fn ground(self) -> Ground {
        match self.schema().map.filter(|map| self.cells() > 0 && self.sight.shows(map.props[0])) {
            Some(map) => Ground::generated(&Mesh::new(self.world.machine.first_seed, map.cells)),
            None => {
                let types =
                    (0..self.schema().types.len() as u32).map(TypeId).filter(|&ty| self.schema().axes(ty).is_some());
                let points: Vec<_> = types.flat_map(|ty| self.placed(ty)).map(|(_, point)| point).collect();
                let in_degrees = self.world.story.0.program.data.in_degrees;
                Ground::brought(&self.shapes(), &points, if in_degrees { Plane::Degrees } else { Plane::Flat })
            }
        }
    }

    /// The middle and the polygons of each cell that came from a file. One that the reader does not know has none.
    fn shapes(self) -> Vec<([f64; 2], &'a [Polygon])> {
        let Some(ty) = cell_type(self.schema()) else { return vec![] };
        let (data, mut shapes) = (&self.world.story.0.program.data, vec![([0.0; 2], &[][..]); self.cells() as usize]);
        let find = self.finder(ty);
        for (at, polygons) in data.shapes.iter().filter(|(at, _)| data.rows[*at].ty == ty) {
            let row = self.world.machine.imported.get(*at).copied().filter(|row| (1..=self.cells()).contains(row));
            if let Some((row, middle)) = row.zip(row.and_then(&find)) {
                shapes[row as usize - 1] = (middle, polygons);
            }
        }
        shapes.truncate(shapes.iter().rposition(|shape| !shape.1.is_empty()).map_or(0, |last| last + 1));
        shapes
    }

    /// One for each cell, from its properties as they are now, which a story may have changed.
    pub(crate) fn soils(self, ground: &Ground) -> Vec<Soil> {
        let find = |name| self.schema().property(cell_type(self.schema())?, name).filter(|&it| self.shows_one(it));
        let [water, height, biome, river, downstream] = ["water", "height", "biome", "river", "downstream"].map(find);
        let biomes: Vec<_> = match biome.map(|prop| self.schema().props[prop.index()].ty) {
            Some(Type::Enum(id)) => self.schema().enums[id.index()].values.iter().map(|it| Biome::named(it)).collect(),
            _ => vec![],
        };
        let soil = |row: Row| {
            let [water, biome, downstream] =
                [water, biome, downstream].map(|prop| prop.map_or(0, |it| self.bits(row, it)));
            let [height, river] = [height, river].map(|prop| prop.map_or(0.0, |prop| self.amount(row, prop) as f32));
            let biome = biomes.get((biome as usize).wrapping_sub(1)).copied().flatten();
            Soil { water: water != 0, height, biome, river, downstream: (downstream as u32).checked_sub(1) }
        };
        (1..=ground.cells() as Row).map(|row| if row <= self.cells() { soil(row) } else { Soil::default() }).collect()
    }

    /// The entities of a type that the reader knows, and knows the place of, with their `x` and `y`.
    pub(crate) fn placed(self, ty: TypeId) -> impl Iterator<Item = (Row, [f64; 2])> + use<'a> {
        let find = self.finder(ty);
        (1..=self.count(ty)).filter_map(move |row| Some((row, find(row)?)))
    }

    /// Tells where an entity of a type is.
    pub(crate) fn finder(self, ty: TypeId) -> impl Fn(Row) -> Option<[f64; 2]> + use<'a> {
        let (schema, layout) = (self.schema(), &self.world.story.0.blueprint.layout);
        let way = schema.placed(ty, |ty| schema.axes(ty));
        let way = way.filter(|(hops, axes)| hops.iter().chain(axes).all(|&prop| self.sight.shows(prop)));
        let way = way.map(|(hops, axes)| (hops, Spot::new(schema, layout, axes)));
        move |row| {
            let (hops, spot) = way.as_ref().filter(|_| self.sight.number(ty, row).is_some())?;
            let row =
                hops.iter().try_fold(row, |row, &hop| Some(self.bits(row, hop) as Row).filter(|&row| row != 0))?;
            Some(self.world.machine.store.position(spot, row))
        }
    }

    fn schema(self) -> &'a Schema {
        &self.world.story.0.program.schema
    }

    fn count(self, ty: TypeId) -> Row {
        self.world.machine.store.tables[ty.index()].count()
    }

    fn cells(self) -> Row {
        cell_type(self.schema()).map_or(0, |ty| self.count(ty))
    }

    /// Whether a property is shown, and is no set.
    fn shows_one(self, prop: PropId) -> bool {
        self.sight.shows(prop) && !self.schema().props[prop.index()].is_set
    }

    fn bits(self, row: Row, prop: PropId) -> u64 {
        self.world.machine.store.get(row, self.world.story.0.blueprint.layout.column(prop))
    }

    fn amount(self, row: Row, prop: PropId) -> f64 {
        let bits = self.bits(row, prop);
        if self.schema().props[prop.index()].ty.is_float() { to_float(bits) } else { bits as i64 as f64 }
    }

    fn text(self, row: Row, prop: PropId) -> Option<&'a str> {
        let is_text = self.shows_one(prop) && self.schema().props[prop.index()].ty == Type::Text;
        Some(self.bits(row, prop) as u32)
            .filter(|&id| is_text && id != 0)
            .map(|id| self.world.machine.store.texts.get(id))
    }

    fn label(self, ty: TypeId, row: Row) -> String {
        self.sight.label(ty, row, self.text(row, self.schema().types[ty.index()].name_prop))
    }
}

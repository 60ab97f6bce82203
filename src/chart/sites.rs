//! The scene of a year: which entities are marked on a map, how boldly, and the roads between them.

use super::{Chart, Colouring, cell_type};
use crate::atlas::{Ground, Scene, Site};
use crate::maps::Set;
use crate::program::{PropId, Schema, Type, TypeId};
use crate::world::table::Row;

/// The properties that say how great a place is, and those by which a power names its chief one.
const SIZES: [&str; 4] = ["population", "size", "people", "pop"];
const SEATS: [&str; 2] = ["capital", "seat"];

/// The types whose entities are marked: those with an `x` and a `y` or placed straight in a cell, but not people.
pub(super) fn types(schema: &Schema) -> impl Iterator<Item = TypeId> {
    let cells = cell_type(schema);
    (0..).map(TypeId).zip(&schema.types).filter_map(move |(ty, declared)| {
        let in_cell =
            declared.roles.place.is_some_and(|it| Some(schema.props[it.index()].ty) == cells.map(Type::Entity));
        let is_people = declared.roles.population || declared.roles.partner.is_some() || !declared.parents.is_empty();
        (Some(ty) != cells && (schema.axes(ty).is_some() || in_cell && !is_people)).then_some(ty)
    })
}

impl Chart<'_> {
    /// With it comes the entity of each of its sites.
    pub(crate) fn scene(self, ground: &Ground, by: Option<&Colouring>) -> (Scene, Vec<(TypeId, Row)>) {
        let schema = self.schema();
        let by = by.filter(|by| by.path.iter().all(|&prop| self.sight.shows(prop)));
        let roads = self.roads().map(|ends| ends.map(|end| ground.project(end))).collect();
        let mut scene = Scene { roads, ..Scene::default() };
        if let Some(by) = by.filter(|by| Some(by.ty) == cell_type(schema)) {
            let dry = self.soils(ground).into_iter().zip(1..=self.cells()).filter(|(soil, _)| !soil.water);
            let rows: Vec<_> = dry.map(|(_, row)| row).collect();
            let (areas, places) = self.colour(by, &rows);
            scene = Scene { areas, cells: vec![None; ground.cells()], political: by.is_political(schema), ..scene };
            rows.iter().zip(places).for_each(|(&row, area)| scene.cells[row as usize - 1] = area);
        }

        let (seats, mut sites) = (self.seats(), vec![]);
        for ty in types(schema) {
            let mut placed: Vec<_> = self.placed(ty).filter(|&(row, _)| self.stands(ty, row)).collect();
            let size = SIZES.iter().find_map(|name| self.amounts(ty, name));
            size.iter()
                .for_each(|&size| placed.sort_by(|a, b| self.amount(b.0, size).total_cmp(&self.amount(a.0, size))));
            let mut areas = vec![None; placed.len()];
            if let Some(by) = by.filter(|by| by.ty == ty) {
                (scene.areas, areas) = self.colour(by, &Vec::from_iter(placed.iter().map(|it| it.0)));
            }
            for (nth, (&(row, point), area)) in placed.iter().zip(areas).enumerate() {
                let is_great = if size.is_some() { nth <= placed.len() / 5 } else { placed.len() < 50 };
                let rank = if seats.contains(&(ty, row)) { 0 } else { 2 - u8::from(is_great) };
                sites.push((Site { name: self.label(ty, row), at: ground.project(point), rank, area }, (ty, row)));
            }
        }
        sites.sort_by_key(|(site, _)| site.rank);
        let entities;
        (scene.sites, entities) = sites.into_iter().unzip();
        (scene, entities)
    }

    /// The ends of each stretch of every `@roads`.
    pub(crate) fn roads(self) -> impl Iterator<Item = [[f64; 2]; 2]> {
        let (schema, mut roads) = (self.schema(), vec![]);
        for set in schema.types.iter().filter_map(|ty| ty.roles.roads).filter(|&set| self.sight.shows(set)) {
            let (from, Type::Entity(to)) = (schema.props[set.index()].owner, schema.props[set.index()].ty) else {
                continue;
            };
            let find = self.finder(to);
            for (row, start) in self.placed(from).filter(|&(row, _)| self.stands(from, row)) {
                let members = self.world.machine.store.sets(set).members(row).map(|member| member as Row);
                roads.extend(members.filter(|&it| self.stands(to, it)).filter_map(&find).map(|end| [start, end]));
            }
        }
        roads.into_iter()
    }

    fn amounts(self, ty: TypeId, name: &str) -> Option<PropId> {
        let is_amount = |prop: &PropId| matches!(self.schema().props[prop.index()].ty, Type::Number | Type::Float);
        self.schema().property(ty, name).filter(|&prop| self.shows_one(prop)).filter(is_amount)
    }

    /// Whether it is not known to be dead.
    fn stands(self, ty: TypeId, row: Row) -> bool {
        let roles = self.schema().types[ty.index()].roles;
        let read = |role: Option<PropId>| role.filter(|&it| self.sight.shows(it)).map(|it| self.bits(row, it) as i64);
        match (read(roles.alive), read(roles.dead)) {
            (None, None) => read(roles.died).is_none_or(|year| year == 0 || year > self.world.year()),
            (alive, dead) => alive != Some(0) && dead != Some(1),
        }
    }

    fn seats(self) -> Set<(TypeId, Row)> {
        let mut seats = Set::default();
        for (prop, declared) in (0..).map(PropId).zip(&self.schema().props).filter(|it| SEATS.contains(&&*it.1.name)) {
            if let (Type::Entity(ty), owner, true) = (declared.ty, declared.owner, self.shows_one(prop)) {
                let powers = (1..=self.count(owner))
                    .filter(|&it| self.sight.number(owner, it).is_some() && self.stands(owner, it));
                seats.extend(powers.map(|power| (ty, self.bits(power, prop) as Row)));
            }
        }
        seats
    }
}

//! Kin by descent, as the parent properties stand now. Ancestry may have cycles.

use super::groups::Pairs;
use super::growing::Mark;
use super::{Entity, History};
use crate::maps::{Map, dedup};
use crate::program::TypeId;
use crate::world::table::Row;

/// An ancestor or a descendant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relative {
    /// Who it is.
    pub entity: Entity,
    /// By the shortest line: 1 for a parent or a child.
    pub generation: u32,
}

/// Someone with a parent in common.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sibling {
    /// Who it is.
    pub entity: Entity,
    /// Whether their other parents are both known, and differ.
    pub half: bool,
}

/// The rows of each entity's children.
struct Children;

impl Pairs for Children {
    fn for_each(world: &History, _: Mark, mut visit: impl FnMut(TypeId, Row, u32)) {
        let types = (0..).map(TypeId).zip(&world.story.0.program.schema.types);
        for (ty, _) in types.filter(|(_, declared)| !declared.parents.is_empty()) {
            for child in 1..=world.machine.store.tables[ty.index()].count() {
                world.parent_rows(ty, child).for_each(|parent| visit(ty, parent, child));
            }
        }
    }
}

impl History {
    /// Each once.
    #[inline]
    fn parent_rows(&self, ty: TypeId, row: Row) -> impl Iterator<Item = Row> {
        let props = &self.story.0.program.schema.types[ty.index()].parents;
        let [first, second] = [0, 1].map(|at| props.get(at).map_or(0, |&prop| self.bits(row, prop) as Row));
        [first, if second == first { 0 } else { second }].into_iter().filter(|&parent| parent != 0)
    }

    fn child_rows(&self, ty: TypeId, row: Row) -> Vec<Row> {
        let has_parents = !self.story.0.program.schema.types[ty.index()].parents.is_empty();
        if has_parents { self.index.passing().children.of::<Children>(self, ty, row) } else { vec![] }
    }

    /// The parents that are known, each once, in the order of their properties.
    pub fn parents(&self, entity: &Entity) -> Vec<Entity> {
        let rows = self.holds(entity).then(|| self.parent_rows(entity.ty, entity.row));
        rows.into_iter().flatten().map(|row| Entity::new(&self.story.0, entity.ty, row)).collect()
    }

    /// Those who have it as a parent, oldest first.
    pub fn children(&self, entity: &Entity) -> Vec<Entity> {
        let rows = self.holds(entity).then(|| self.child_rows(entity.ty, entity.row));
        rows.into_iter().flatten().map(|row| Entity::new(&self.story.0, entity.ty, row)).collect()
    }

    /// The other children of its parents, oldest first.
    pub fn siblings(&self, entity: &Entity) -> Vec<Sibling> {
        let parents = self.parents(entity);
        let mut all: Vec<_> = parents.iter().flat_map(|parent| self.children(parent)).collect();
        dedup(&mut all);
        let sibling = |entity: Entity| {
            let half = parents.len() == 2 && self.parents(&entity).iter().any(|parent| !parents.contains(parent));
            Sibling { entity, half }
        };
        all.into_iter().filter(|other| other != entity).map(sibling).collect()
    }

    /// Its ancestors up to that many generations back, each once and nearest first. A cycle makes it one of them.
    pub fn ancestors(&self, entity: &Entity, generations: u32) -> Vec<Relative> {
        self.spread(entity, generations, |row| self.parent_rows(entity.ty, row))
    }

    /// Its descendants up to that many generations on, each once and nearest first. A cycle makes it one of them.
    pub fn descendants(&self, entity: &Entity, generations: u32) -> Vec<Relative> {
        self.spread(entity, generations, |row| self.child_rows(entity.ty, row))
    }

    /// A breadth-first search, whose queue is the list of those found.
    fn spread<I: IntoIterator<Item = Row>>(
        &self,
        entity: &Entity,
        most: u32,
        next: impl Fn(Row) -> I,
    ) -> Vec<Relative> {
        let mut found = Map::<Row, u32>::default();
        let (mut current, mut done) = (self.holds(entity).then_some((entity.row, 0)), 0);
        while let Some((row, generation)) = current.filter(|&(_, generation)| generation < most) {
            next(row).into_iter().for_each(|kin| _ = found.entry(kin).or_insert(generation + 1));
            current = found.get_index(done).map(|(&row, &generation)| (row, generation));
            done += 1;
        }
        let relative = |(row, generation)| Relative { entity: Entity::new(&self.story.0, entity.ty, row), generation };
        found.into_iter().map(relative).collect()
    }
}

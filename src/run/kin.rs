//! `related`.

use super::meter::Meter;
use crate::compile::Loaded;
use crate::maps::Map;
use crate::program::TypeId;
use crate::world::table::{Column, Row, Table};

/// Up to this distance, trying every line of descent is quicker than remembering who was visited.
const NEAR: i64 = 8;

/// Ancestors with their distances, nearest first.
type Ancestors = Map<Row, i64>;

pub(super) struct Kin {
    /// By type.
    parents: Vec<Vec<Column>>,
    /// By type: whether any parent was ever no older than its child.
    pub tangled: Vec<bool>,
    ancestors: [Ancestors; 2],
}

impl Kin {
    pub(super) fn new(story: &Loaded) -> Kin {
        let types = &story.program.schema.types;
        let parents =
            types.iter().map(|ty| ty.parents.iter().map(|&prop| story.blueprint.layout.column(prop)).collect());
        Kin { parents: parents.collect(), tangled: vec![false; types.len()], ancestors: Default::default() }
    }

    pub(super) fn take_tangles(&mut self, other: &Kin) {
        self.tangled.clone_from(&other.tangled);
    }

    #[inline]
    pub(super) fn note_parent(&mut self, ty: TypeId, child: u64, parent: u64) {
        self.tangled[ty.index()] |= parent >= child;
    }

    #[inline(never)]
    pub(super) fn related(&mut self, ty: TypeId, table: &Table, pair: [Row; 2], reach: i64, meter: &mut Meter) -> bool {
        let parents = &self.parents[ty.index()];
        if pair.contains(&0) || reach < 0 {
            return false;
        }
        if reach <= NEAR && !self.tangled[ty.index()] {
            return climb(table, parents, pair[0], pair[1], reach, meter);
        }
        for (found, row) in self.ancestors.iter_mut().zip(pair) {
            // Clearing costs as much as the map is large.
            found.shrink_to(4 * found.len().max(64));
            found.clear();
            found.insert(row, 0);
            let mut next = 0;
            while let Some((&child, &depth)) = found.get_index(next).filter(|(_, depth)| **depth < reach) {
                for parent in parents.iter().map(|&column| table.get(child, column) as Row).filter(|&row| row != 0) {
                    found.entry(parent).or_insert(depth + 1);
                }
                next += 1;
            }
            meter.spend(found.len());
        }
        let [first, second] = &self.ancestors;
        first.iter().any(|(row, depth)| second.get(row).is_some_and(|other| depth + other <= reach))
    }
}

/// Where parents are older than their children, the younger of two is no ancestor of the other, so only it climbs.
fn climb(table: &Table, parents: &[Column], a: Row, b: Row, reach: i64, meter: &mut Meter) -> bool {
    meter.spend(1);
    a == b
        || reach > 0
            && parents.iter().any(|&column| {
                let parent = table.get(a.max(b), column) as Row;
                parent != 0 && climb(table, parents, parent, a.min(b), reach - 1, meter)
            })
}

//! Which firing led to which, within the current cascade.

use crate::compile::code::UnitId;
use crate::maps::Set;
use crate::world::table::Row;

/// A line of causes up to this long is simply walked.
const SHORT: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub unit: UnitId,
    /// For a trigger, its entity.
    pub row: Row,
    /// The first node is its own parent.
    pub parent: u32,
    /// The number of triggers from the first node to this one.
    pub depth: u32,
}

#[derive(Default)]
pub(super) struct Lineage {
    nodes: Vec<Node>,
    /// At least the triggers and entities of the nodes that are `filed`. It spares most walks along a long line.
    known: Set<(UnitId, Row)>,
    filed: Vec<bool>,
}

impl Lineage {
    #[inline(always)]
    pub(super) fn begin(&mut self, unit: UnitId) {
        self.truncate(0);
        self.nodes.push(Node { unit, row: 0, parent: 0, depth: 0 });
        if !self.known.is_empty() {
            self.known = Set::default();
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, parent: u32, unit: UnitId, row: Row) -> u32 {
        let depth = self.nodes[parent as usize].depth + u32::from(row != 0);
        self.nodes.push(Node { unit, row, parent, depth });
        self.nodes.len() as u32 - 1
    }

    #[inline(always)]
    pub(super) fn depth(&self, node: u32) -> u32 {
        self.nodes[node as usize].depth
    }

    #[inline(always)]
    pub(super) fn truncate(&mut self, node: u32) {
        self.nodes.truncate(node as usize);
        self.filed.truncate(node as usize);
    }

    /// A node and all that led to it.
    #[inline(always)]
    pub(super) fn line(&self, node: u32) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |&at| (at != 0).then(|| self.nodes[at as usize].parent))
            .map(|at| self.nodes[at as usize])
    }

    /// Whether that trigger's firing for that entity led to the node. Also gives the steps that it took to tell.
    #[inline(always)]
    pub(super) fn holds(&mut self, node: u32, unit: UnitId, row: Row) -> (bool, usize) {
        let mut at = node;
        for _ in 0..SHORT {
            let next = self.nodes[at as usize];
            if at == 0 || (next.unit, next.row) == (unit, row) {
                return (at != 0, 0);
            }
            at = next.parent;
        }
        self.holds_far(at, unit, row)
    }

    #[cold]
    fn holds_far(&mut self, node: u32, unit: UnitId, row: Row) -> (bool, usize) {
        self.filed.resize(self.nodes.len(), false);
        let mut at = node as usize;
        while !std::mem::replace(&mut self.filed[at], true) {
            self.known.insert((self.nodes[at].unit, self.nodes[at].row));
            at = self.nodes[at].parent as usize;
        }
        if !self.known.contains(&(unit, row)) {
            return (false, 0);
        }
        let mut walked = 0;
        (self.line(node).inspect(|_| walked += 1).any(|node| (node.unit, node.row) == (unit, row)), walked / SHORT)
    }

    pub(super) fn bytes(&self) -> usize {
        super::held(&self.nodes) + self.known.capacity() * 24 + self.filed.capacity()
    }
}

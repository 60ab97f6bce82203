//! Rows laid end to end by their weights, oldest first within each group, so that a point finds its row in a few steps.
//!
//! It is a treap whose nodes hold the weight of all below them. Its shape changes no answer.

use crate::program::value::to_float;
use crate::words::Rng;
use crate::world::lists::slot;
use crate::world::table::Row;

/// A value as a weight, in millionths. No more counts than the largest number, so that any sum fits.
#[inline]
pub(crate) fn weight(value: u64, float: bool) -> u128 {
    const ONE: u128 = 1_000_000;
    match float {
        true => ((to_float(value) * ONE as f64).round_ties_even() as u128).min(i64::MAX as u128 * ONE),
        false => (value as i64).max(0) as u128 * ONE,
    }
}

/// A group and a row, as one number that sorts by both.
type Place = u64;

fn place(group: usize, row: Row) -> Place {
    (group as u64) << 32 | u64::from(row)
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// 0 if the row is not in the tree.
    weight: u128,
    sum: u128,
    place: Place,
    children: [Row; 2],
}

#[derive(Default)]
pub(crate) struct Weights {
    /// By row. Row 0 stands for no node.
    nodes: Vec<Node>,
    root: Row,
}

fn priority(row: Row) -> u64 {
    Rng::from_key(row.into()).next_u64()
}

impl Weights {
    fn node(&self, row: Row) -> &Node {
        &self.nodes[row as usize]
    }

    /// Gives a row its weight in a group. With 0 it is in none.
    pub(super) fn put(&mut self, row: Row, group: usize, weight: u128) {
        let (old, place) = (*slot(&mut self.nodes, row as usize), place(group, row));
        if old.weight > 0 && weight > 0 && old.place == place {
            return self.reweigh(row, weight);
        }
        if old.weight > 0 {
            self.root = self.remove(self.root, row);
        }
        self.nodes[row as usize] = Node { weight, sum: weight, place, children: [0; 2] };
        if weight > 0 {
            self.root = self.insert(self.root, row);
        }
    }

    fn reweigh(&mut self, row: Row, weight: u128) {
        let (old, mut at) = (*self.node(row), self.root);
        self.nodes[row as usize].weight = weight;
        loop {
            let node = &mut self.nodes[at as usize];
            node.sum = node.sum - old.weight + weight;
            if at == row {
                return;
            }
            at = node.children[usize::from(node.place < old.place)];
        }
    }

    /// Gives a node a child, and gives the node.
    fn link(&mut self, row: Row, side: usize, child: Row) -> Row {
        self.nodes[row as usize].children[side] = child;
        let Node { weight, children: [left, right], .. } = *self.node(row);
        self.nodes[row as usize].sum = weight + self.node(left).sum + self.node(right).sum;
        row
    }

    fn side(&self, of: Row, row: Row) -> usize {
        usize::from(self.node(of).place < self.node(row).place)
    }

    fn insert(&mut self, tree: Row, row: Row) -> Row {
        if tree == 0 {
            return row;
        }
        let side = self.side(tree, row);
        let child = self.insert(self.node(tree).children[side], row);
        if child != row || priority(row) < priority(tree) {
            return self.link(tree, side, child);
        }
        let lowered = self.link(tree, side, self.node(row).children[1 - side]);
        self.link(row, 1 - side, lowered)
    }

    fn remove(&mut self, tree: Row, row: Row) -> Row {
        if tree == row {
            return self.merge(self.node(row).children);
        }
        let side = self.side(tree, row);
        let child = self.remove(self.node(tree).children[side], row);
        self.link(tree, side, child)
    }

    fn merge(&mut self, mut pair: [Row; 2]) -> Row {
        if pair.contains(&0) {
            return pair[0] | pair[1];
        }
        let higher = usize::from(priority(pair[0]) < priority(pair[1]));
        let top = pair[higher];
        pair[higher] = self.node(top).children[1 - higher];
        let child = self.merge(pair);
        self.link(top, 1 - higher, child)
    }

    /// The weight of all that lies before a place.
    fn before(&self, place: Place) -> u128 {
        let (mut at, mut sum) = (self.root, 0);
        while at != 0 {
            let node = self.node(at);
            let is_before = node.place < place;
            sum += if is_before { node.weight + self.node(node.children[0]).sum } else { 0 };
            at = node.children[usize::from(is_before)];
        }
        sum
    }

    /// The row at a point below the total weight of a group without one row, or 0 if that total is 0.
    pub(crate) fn choose(&self, group: usize, except: Row, point: impl FnOnce(u128) -> u128) -> Row {
        let (start, end) = (self.before(place(group, 0)), self.before(place(group, Row::MAX)));
        let left_out =
            self.nodes.get(except as usize).filter(|node| node.weight > 0 && node.place == place(group, except));
        let (gap_at, gap) = left_out.map_or((0, 0), |node| (self.before(node.place), node.weight));
        if end - start == gap {
            return 0;
        }
        let point = start + point(end - start - gap);
        let (mut point, mut at) = (if point < gap_at { point } else { point + gap }, self.root);
        loop {
            let Node { weight, children: [left, right], .. } = *self.node(at);
            (at, point) = match point.checked_sub(self.node(left).sum) {
                None => (left, point),
                Some(within) if within < weight => return at,
                Some(past) => (right, past - weight),
            };
        }
    }

    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.root = 0;
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_finds_the_row_that_a_list_would() {
        let (mut tree, mut model, mut rng) = (Weights::default(), [(0, 0); 60], Rng::new(5));
        for _ in 0..3000 {
            let row = 1 + rng.below(59) as usize;
            model[row] = (rng.below(3) as usize, rng.below(4) as usize);
            tree.put(row as Row, model[row].0, model[row].1 as u128);
            let (group, except) = (rng.below(4) as usize, rng.below(70) as Row);
            let members = (0..).zip(model).filter(|&(row, (own, _))| own == group && row != except);
            let line: Vec<Row> = members.flat_map(|(row, (_, weight))| vec![row; weight]).collect();
            for point in 0..line.len().max(1) {
                let found = tree.choose(group, except, |total| {
                    assert_eq!(total, line.len() as u128);
                    point as u128
                });
                assert_eq!(found, line.get(point).copied().unwrap_or(0));
            }
        }
    }
}

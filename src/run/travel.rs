//! `travel` and `toward`: a search for the cheapest ways, which stops when it has its answer and can go on later.
//!
//! Costs are added exactly, so that a way costs the same from either end, and no kept search changes a result.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::meter::Meter;
use super::{Machine, held};
use crate::compile::code::Route;
use crate::maps::Map;
use crate::program::value::{from_float, to_float};
use crate::program::{PropId, RoutineId};
use crate::world::sets::Sets;
use crate::world::spot::FAR;
use crate::world::table::Row;

/// A cost of 1. It holds every float from a thousandth up without loss.
const UNIT: u128 = 1 << 62;
/// No step costs more, so that no sum overflows.
const DEAREST: f64 = (1_u64 << 38) as f64;
/// The most trees in a grove. In a large type there are fewer, with about this many nodes in all.
const TREES: usize = 16;
const NODES: usize = 1 << 21;
/// How many journeys a grove remembers.
const ASKED: usize = 64;

#[derive(Clone, Copy, Default)]
struct Node {
    cost: u128,
    /// The first step of its way, the oldest among equals.
    step: Row,
    /// The tree's `round` once it has been reached, and 1 more once its way is final.
    mark: u32,
}

/// The ways from one entity, or backward the ways to it, as far as they have been found.
#[derive(Default)]
struct Tree {
    root: Row,
    backward: bool,
    /// The state of the world that it holds for.
    version: Option<u64>,
    round: u32,
    nodes: Vec<Node>,
    front: BinaryHeap<Reverse<(u128, Row, Row)>>,
    /// The entity whose way last became final, and those beside it that are still to be tried.
    current: Row,
    pending: Vec<Row>,
}

/// A set, and a function of costs.
type Key = (PropId, Option<RoutineId>);

/// The searches that are kept for one key.
#[derive(Default)]
struct Grove {
    /// The last used is last.
    trees: Vec<Tree>,
    /// The ends of the last journeys. An end that has come often is likely to come again.
    asked: VecDeque<[Row; 2]>,
}

/// A search that waits for a cost, whose function may travel too.
struct Underway {
    key: Key,
    tree: Tree,
    goal: Row,
    is_asking: bool,
    /// Of its firing. One that a fault has cut short stays until another firing travels.
    stamp: u64,
}

#[derive(Default)]
pub(super) struct Ways {
    groves: Map<Key, Grove>,
    underway: Vec<Underway>,
}

impl Tree {
    fn plant(&mut self, (root, backward): (Row, bool), version: Option<u64>, rows: Row) {
        if self.round > u32::MAX - 4 {
            *self = Tree::default();
        }
        (self.root, self.backward, self.version, self.round) = (root, backward, version, self.round + 2);
        self.nodes.resize(rows as usize + 1, Node::default());
        self.nodes[root as usize] = Node { cost: 0, step: 0, mark: self.round };
        self.front.clear();
        self.front.push(Reverse((0, 0, root)));
        self.pending.clear();
    }

    fn done(&self, row: Row) -> Option<&Node> {
        self.nodes.get(row as usize).filter(|node| node.mark > self.round)
    }

    /// The next entity to try from `current`, unless the goal's way is final or there is none.
    fn next(&mut self, goal: Row, steps: &Sets, meter: &mut Meter) -> Option<Row> {
        while self.done(goal).is_none() {
            if let Some(&row) = self.pending.last() {
                return Some(row);
            }
            let Reverse((.., row)) = self.front.pop()?;
            if self.done(row).is_none() {
                (self.nodes[row as usize].mark, self.current) = (self.round + 1, row);
                let open = steps.members(row).filter(|&other| self.nodes[other as usize].mark <= self.round);
                self.pending.extend(open.map(|other| other as Row));
                meter.spend(1 + steps.len(row) / 4);
            }
        }
        None
    }

    /// Takes the step to the entity that [`Tree::next`] gave, unless it is barred.
    fn take(&mut self, cost: Option<u128>) {
        let (Some(row), Some(cost)) = (self.pending.pop(), cost) else { return };
        let from = self.nodes[self.current as usize];
        let step = match (self.backward, self.current == self.root) {
            (true, _) => self.current,
            (false, true) => row,
            (false, false) => from.step,
        };
        let (cost, node) = (from.cost + cost, &mut self.nodes[row as usize]);
        if node.mark < self.round || (cost, step) < (node.cost, node.step) {
            *node = Node { cost, step, mark: self.round };
            self.front.push(Reverse((cost, step, row)));
        }
    }
}

impl Grove {
    /// Takes out a tree that has one of the ends as its root, and plants one if need be.
    fn tree_for(&mut self, [from, to]: [Row; 2], two_way: bool, version: Option<u64>, rows: Row) -> Tree {
        self.asked.truncate(ASKED - 1);
        self.asked.push_front([from, to]);
        let is_current = |tree: &Tree| version.is_some() && tree.version == version;
        let serves = |tree: &Tree| if tree.backward { two_way && tree.root == to } else { tree.root == from };
        if let Some(at) = self.trees.iter().rposition(|tree| is_current(tree) && serves(tree)) {
            return self.trees.remove(at);
        }
        let is_full = self.trees.len() >= (NODES / (rows as usize + 1)).clamp(2, TREES);
        let spare = self.trees.iter().position(|tree| !is_current(tree)).or(is_full.then_some(0));
        let mut tree = spare.map(|at| self.trees.remove(at)).unwrap_or_default();
        let times = |end: usize| self.asked.iter().filter(|ends| ends[end] == [from, to][end]).count();
        tree.plant(if two_way && times(1) > times(0) { (to, true) } else { (from, false) }, version, rows);
        tree
    }
}

impl Ways {
    pub(super) fn bytes(&self) -> usize {
        let trees = self.groves.values().flat_map(|grove| &grove.trees).chain(self.underway.iter().map(|it| &it.tree));
        trees.map(|tree| held(&tree.nodes) + 32 * tree.front.capacity()).sum()
    }
}

impl Machine {
    /// Starts a journey, and gives its number for [`Machine::go_on`].
    #[inline(never)]
    pub(super) fn set_out(&mut self, route: &Route, [from, to]: [Row; 2]) -> u64 {
        let rows = self.store.tables[route.ty.index()].count();
        let version = route.reads.as_ref().map(|it| self.version(it) + self.store.writes(route.set) + u64::from(rows));
        let (ways, stamp, key) = (&mut self.ways, self.firing.stamp, (route.set, route.toll));
        // A table's guard has a stamp of its own, but the journeys around it are still under way.
        ways.underway.retain(|it| it.stamp == stamp || !self.holes.is_empty());
        let tree = ways.groves.entry(key).or_default().tree_for([from, to], route.two_way, version, rows);
        let goal = if from == 0 || to == 0 {
            0
        } else if tree.backward {
            from
        } else {
            to
        };
        ways.underway.push(Underway { key, tree, goal, is_asking: false, stamp });
        ways.underway.len() as u64
    }

    /// Gives the answer, or the step whose cost it must be told next time.
    #[inline(never)]
    pub(super) fn go_on(&mut self, route: &Route, journey: u64, cost: u64) -> Result<u64, [Row; 2]> {
        self.ways.underway.truncate(journey as usize);
        let Underway { ref mut tree, goal, ref mut is_asking, .. } = self.ways.underway[journey as usize - 1];
        let backward = tree.backward;
        if *is_asking {
            let cost = Some(to_float(cost)).filter(|&cost| cost >= 0.0);
            tree.take(cost.map(|cost| (cost.min(DEAREST) * UNIT as f64) as u128));
        }
        let steps = if backward { self.store.holders(route.set) } else { self.store.sets(route.set) };
        while goal != 0
            && let Some(row) = tree.next(goal, steps, &mut self.meter)
        {
            if route.toll.is_some() {
                *is_asking = true;
                return Err(if backward { [row, tree.current] } else { [tree.current, row] });
            }
            tree.take(Some(UNIT));
        }
        let answer = match tree.done(goal).filter(|_| goal != 0) {
            found if route.toward => found.map_or(0, |node| node.step.into()),
            found => from_float(found.map_or(FAR, |node| node.cost as f64 / UNIT as f64)),
        };
        if let Some(Underway { key, tree, .. }) = self.ways.underway.pop() {
            self.ways.groves[&key].trees.push(tree);
        }
        Ok(answer)
    }
}

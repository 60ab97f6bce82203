//! The outlines of groups of cells. Two groups that meet get the very same line, and every group the same coast.

use super::ground::Ground;
use super::{Line, NONE, Point, between, gap};
use crate::words::Rng;

/// A pen for the outlines on one ground.
pub(super) struct Pen {
    /// The ground's corners, with those of the coast eased.
    corners: Vec<Point>,
    /// The corners that no other outline may move: those on the coast and the frame.
    fixed: Vec<bool>,
}

/// A ring around a group.
pub(super) struct Outline {
    pub(super) group: u32,
    pub(super) ring: Line,
    /// For each of its sides, where it starts in the ring, and the cell beyond it.
    pub(super) sides: Vec<(usize, Option<usize>)>,
}

impl Pen {
    /// `land` is 0 for a cell of land, and `NONE` for water.
    pub(super) fn new(ground: &Ground, land: &[u32]) -> Pen {
        let framed = |&[x, y]: &Point| x <= 0.0 || y <= 0.0 || x >= ground.size[0] || y >= ground.size[1];
        let fixed = ground.corners.iter().map(|corner| !ground.natural || framed(corner)).collect();
        let mut pen = Pen { corners: ground.corners.clone(), fixed };
        for sides in trace(ground, land) {
            let corners: Vec<_> = sides.iter().map(|&side| ground.sides[side].from as usize).collect();
            for (corner, eased) in corners.iter().zip(pen.eased(&corners, |_| false)) {
                (pen.corners[*corner], pen.fixed[*corner]) = (eased, true);
            }
        }
        pen
    }

    /// The rings around each group of cells. `groups` has one for each cell, or `NONE`.
    pub(super) fn outlines(&self, ground: &Ground, groups: &[u32]) -> Vec<Outline> {
        let outline = |sides: Vec<usize>| {
            let corners: Vec<_> = sides.iter().map(|&side| ground.sides[side].from as usize).collect();
            let beyond = |at: usize| ground.beyond(&ground.sides[sides[at % sides.len()]]);
            let other = |at: usize| beyond(at).map(|cell| groups[cell]);
            let points = self.eased(&corners, |at| other(at) != other(at + sides.len() - 1));
            let group = groups[ground.sides[sides[0]].cell as usize];
            let mut outline = Outline { group, ring: vec![], sides: vec![] };
            for at in 0..sides.len() {
                let next = (at + 1) % sides.len();
                let (a, b) = (points[at], points[next]);
                outline.sides.push((outline.ring.len(), beyond(at)));
                outline.ring.push(a);
                let on_frame = (0..2).any(|axis| a[axis] == b[axis] && [0.0, ground.size[axis]].contains(&a[axis]));
                if ground.natural && !on_frame {
                    wander(&mut outline.ring, (corners[at], a), (corners[next], b), 0.2);
                }
            }
            outline
        };
        trace(ground, groups).into_iter().map(outline).collect()
    }

    /// A ring's corners, each drawn towards the two beside it, which takes the honeycomb out of it.
    fn eased(&self, ring: &[usize], junction: impl Fn(usize) -> bool) -> Line {
        let point = |at: usize| self.corners[ring[at % ring.len()]];
        let eased = |at: usize| {
            let (before, after) = (point(at + ring.len() - 1), point(at + 1));
            let beside = [0, 1].map(|axis| (before[axis] + after[axis]) / 2.0);
            if self.fixed[ring[at]] || junction(at) { point(at) } else { between(point(at), beside, 0.45) }
        };
        (0..ring.len()).map(eased).collect()
    }
}

/// Adds the points of a rough line between two numbered ones, but not those two. It is the same line from either end.
pub(super) fn wander(line: &mut Line, from: (usize, Point), to: (usize, Point), roughness: f32) {
    fn split(line: &mut Line, a: Point, b: Point, mut rng: Rng, roughness: f32) {
        if gap(a, b) > 2.6 {
            let (middle, aside) = (between(a, b, 0.5), (rng.unit() as f32 * 2.0 - 1.0) * roughness);
            let middle = [middle[0] + (b[1] - a[1]) * aside, middle[1] - (b[0] - a[0]) * aside];
            split(line, a, middle, rng.fork(0), roughness);
            line.push(middle);
            split(line, middle, b, rng.fork(1), roughness);
        }
    }
    let (start, (low, high)) = (line.len(), if from.0 < to.0 { (from, to) } else { (to, from) });
    split(line, low.1, high.1, Rng::new(low.0 as u64).fork(high.0 as u64), roughness);
    if from.0 >= to.0 {
        line[start..].reverse();
    }
}

/// Cuts a line's corners, and keeps its ends.
pub(super) fn rounded(line: &[Point]) -> Line {
    let cuts = line.windows(2).flat_map(|pair| [0.25, 0.75].map(|share| between(pair[0], pair[1], share)));
    line.first().copied().into_iter().chain(cuts).chain(line.last().copied()).collect()
}

/// A ring with no more than 6 of its length between a point that is kept and the next, unless one side is longer.
pub(crate) fn thinned(ring: &Line) -> Line {
    let mut run = f32::INFINITY;
    let is_kept = |&(at, &point): &(usize, &Point)| {
        let side = gap(point, ring[(at + 1) % ring.len()]);
        let is_kept = run + side > 6.0;
        run = if is_kept { side } else { run + side };
        is_kept
    };
    ring.iter().enumerate().filter(is_kept).map(|(_, &point)| point).collect()
}

/// The sides that part each group from the rest, joined into rings.
fn trace(ground: &Ground, groups: &[u32]) -> Vec<Vec<usize>> {
    let parts = |side: usize| {
        let side = &ground.sides[side];
        let group = groups[side.cell as usize];
        group != NONE && ground.beyond(side).is_none_or(|cell| groups[cell] != group)
    };
    let (mut done, mut rings) = (vec![false; ground.sides.len()], vec![]);
    for first in 0..ground.sides.len() {
        if done[first] || !parts(first) {
            continue;
        }
        let (mut side, mut ring) = (first, vec![]);
        while !std::mem::replace(&mut done[side], true) {
            ring.push(side);
            side = ground.sides[side].next as usize;
            while !parts(side) {
                side = ground.sides[ground.sides[side].twin as usize].next as usize;
            }
        }
        rings.push(ring);
    }
    rings
}

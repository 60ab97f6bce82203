//! Where the rain goes: the sea, lakes, and rivers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Form, Mesh};

/// How far under its brim a hollow must lie to hold a lake. Shallower ones silt up.
const LAKE_DEPTH: f32 = 0.034;
/// The areas of the smallest and the largest lake.
const LAKE_AREAS: [f32; 2] = [170.0, 2600.0];
/// The rain, times the area that it falls on, that makes a river of flow 1.
const SPRING: f32 = 420.0;

/// A land in which all water finds a way out.
pub(super) struct Drained {
    pub(super) heights: Vec<f32>,
    pub(super) water: Vec<bool>,
    pub(super) downstream: Vec<Option<u32>>,
    /// The cells above the sea, each after the one that it runs to.
    uphill: Vec<u32>,
}

/// Floods the land from its shores, lowest cell first. Each cell runs to the one that it was reached from.
pub(super) fn drain(mesh: &Mesh, ground: Vec<f32>, form: Form) -> Drained {
    let mut water = vec![false; mesh.len()];
    mesh.patches(
        |cell| ground[cell] < 0.0,
        |patch| {
            if patch.len() as f32 * mesh.cell_area() > LAKE_AREAS[1] * 4.0 || patch.iter().any(|&at| mesh.is_outer(at))
            {
                patch.iter().for_each(|&cell| water[cell] = true);
            }
        },
    );
    let key = |cell: usize| Reverse(u64::from((ground[cell] + 2.0).to_bits()) << 32 | cell as u64);
    let (mut reached, mut heights) = (water.clone(), ground.clone());
    let (mut downstream, mut uphill) = (vec![None; mesh.len()], vec![]);
    let mut front = BinaryHeap::new();
    for cell in 0..mesh.len() {
        if water[cell] && mesh.neighbours(cell).any(|other| !water[other]) {
            front.push(key(cell));
        } else if form == Form::Inland && mesh.is_outer(cell) && mesh.neighbours(cell).all(|at| key(at) < key(cell)) {
            // Only the low points of the frame are ways out, so that rivers gather before they leave.
            reached[cell] = true;
            uphill.push(cell as u32);
            front.push(key(cell));
        }
    }
    if front.is_empty()
        && let Some(lowest) = (0..mesh.len()).filter(|&cell| mesh.is_outer(cell)).max_by_key(|&cell| key(cell))
    {
        reached[lowest] = true;
        uphill.push(lowest as u32);
        front.push(key(lowest));
    }
    while let Some(Reverse(next)) = front.pop() {
        let cell = next as u32 as usize;
        for other in mesh.neighbours(cell) {
            if !std::mem::replace(&mut reached[other], true) {
                heights[other] = ground[other].max(heights[cell]).max(0.0);
                downstream[other] = Some(cell as u32);
                uphill.push(other as u32);
                front.push(key(other));
            }
        }
    }

    let depth = |cell: usize| heights[cell] - ground[cell];
    let most = (LAKE_AREAS[1] / mesh.cell_area()) as usize;
    mesh.patches(
        |cell| depth(cell) > LAKE_DEPTH,
        |hollow| {
            if hollow.len() as f32 * mesh.cell_area() >= LAKE_AREAS[0] {
                // Of a wide basin only the deepest part is under water.
                let dry = 1.0 - (most as f32 / hollow.len() as f32).min(1.0);
                let least = super::heights::quantile(hollow.iter().map(|&cell| depth(cell)), dry);
                hollow.iter().for_each(|&cell| water[cell] = most > 0 && depth(cell) >= least);
            }
        },
    );
    Drained { heights, water, downstream, uphill }
}

impl Drained {
    /// Each cell's flow, or 0 where it is no river.
    pub(super) fn rivers(&self, mesh: &Mesh, rain: &[f32]) -> Vec<u32> {
        let (mut flows, mut rivers) = (vec![0.0; mesh.len()], vec![0; mesh.len()]);
        // However large the cells, it takes the rain of several to make a river.
        let least = SPRING.max(mesh.cell_area() * 1.9);
        for cell in self.uphill.iter().rev().map(|&cell| cell as usize) {
            flows[cell] += rain[cell] * mesh.cell_area();
            if let Some(next) = self.downstream[cell] {
                flows[next as usize] += flows[cell];
            }
            if flows[cell] >= least && !self.water[cell] {
                rivers[cell] = (flows[cell] / SPRING) as u32;
            }
        }
        rivers
    }
}

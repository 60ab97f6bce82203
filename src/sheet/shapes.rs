//! What follows from polygons: where their middles are, and which of them touch.

use crate::maps::{Map, dedup};

/// An outer ring and then its holes, in a story's own `x` and `y`. Rings may run either way, and need not be closed.
pub(crate) type Polygon = Vec<Vec<[f64; 2]>>;

fn sides(ring: &[[f64; 2]]) -> impl Iterator<Item = [[f64; 2]; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Twice a ring's area, and its centroid.
fn measure(ring: &[[f64; 2]]) -> (f64, [f64; 2]) {
    let (origin, mut area, mut sum) = (ring[0], 0.0, [0.0; 2]);
    for [a, b] in sides(ring).map(|ends| ends.map(|end| [end[0] - origin[0], end[1] - origin[1]])) {
        let cross = a[0] * b[1] - b[0] * a[1];
        (area, sum) = (area + cross, [0, 1].map(|axis| sum[axis] + (a[axis] + b[axis]) * cross));
    }
    let centroid = [0, 1].map(|axis| origin[axis] + sum[axis] / (3.0 * area));
    (area.abs(), if centroid.iter().all(|number| number.is_finite()) { centroid } else { origin })
}

/// The centroid of the largest. If that lies outside it, the middle of its widest stretch at the same `y`.
pub(super) fn middle(polygons: &[Polygon]) -> Option<[f64; 2]> {
    let measured = polygons.iter().rev().map(|rings| (rings, measure(&rings[0])));
    let (rings, (_, [x, y])) = measured.max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
    let crossing = rings.iter().flat_map(|ring| sides(ring)).filter(|[a, b]| (a[1] > y) != (b[1] > y));
    let mut crossings = Vec::from_iter(crossing.map(|[a, b]| a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])));
    crossings.sort_by(f64::total_cmp);
    let stretches = crossings.as_chunks::<2>().0.iter();
    if stretches.clone().any(|&[from, to]| from < x && x < to) {
        return Some([x, y]);
    }
    Some([stretches.max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0]))).map_or(x, |it| it[0].midpoint(it[1])), y])
}

/// Each two shapes that have a side between the same two corners, both ways round and in order.
pub(crate) fn touching<'s>(shapes: impl Iterator<Item = &'s [Polygon]>) -> Vec<(usize, usize)> {
    let (mut owners, mut pairs) = (Map::default(), vec![]);
    for (shape, polygons) in shapes.enumerate() {
        for side in polygons.iter().flatten().flat_map(|ring| sides(ring)).filter(|[from, to]| from != to) {
            // Adding zero turns -0 into 0.
            let [from, to] = side.map(|corner| corner.map(|number| (number + 0.0).to_bits()));
            let owner = *owners.entry((from.min(to), from.max(to))).or_insert(shape);
            pairs.extend([(owner, shape), (shape, owner)].into_iter().filter(|_| owner != shape));
        }
    }
    dedup(&mut pairs);
    pairs
}

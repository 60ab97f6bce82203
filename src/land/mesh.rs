//! The cells of a land: where each is, which it touches, and its shape.

use delaunator::{Point, next_halfedge, prev_halfedge};

use super::{HEIGHT, WIDTH};
use crate::words::Rng;

/// How far a site strays from its place in the lattice, as a share of the gap between two.
const JITTER: f64 = 0.36;

/// Sites on a shaken lattice, in rows from the north-west. A cell joins the middles of the triangles around its site.
pub(crate) struct Mesh {
    /// The cells' sites, and then a ring of others outside the frame, which close the outer cells.
    points: Vec<Point>,
    triangles: Vec<usize>,
    /// Where each cell's run starts in `spokes`, and one more for the end.
    starts: Vec<u32>,
    /// Around each site in turn: the point at the other end of an edge, and the triangle beside that edge.
    spokes: Vec<(u32, u32)>,
}

impl Mesh {
    pub(crate) fn new(seed: Rng, cells: usize) -> Mesh {
        let mut rng = seed.fork(Rng::label("@map cells"));
        loop {
            let mesh = Mesh::join(scatter(rng, cells), cells);
            // Once in some hundreds of seeds, a cell in a corner of the frame touches only one other.
            if (0..cells).all(|cell| mesh.neighbours(cell).nth(1).is_some()) {
                return mesh;
            }
            rng = rng.fork(0);
        }
    }

    fn join(points: Vec<Point>, cells: usize) -> Mesh {
        let delaunay = delaunator::triangulate(&points);
        let mut leaving = vec![0; points.len()];
        delaunay.triangles.iter().enumerate().for_each(|(edge, &point)| leaving[point] = edge);
        let (mut starts, mut spokes) = (vec![0], Vec::with_capacity(cells * 6 + 8));
        for &first in &leaving[..cells] {
            let mut edge = first;
            loop {
                spokes.push((delaunay.triangles[next_halfedge(edge)] as u32, (edge / 3) as u32));
                edge = delaunay.halfedges[prev_halfedge(edge)];
                if edge == first {
                    break;
                }
            }
            starts.push(spokes.len() as u32);
        }
        Mesh { points, triangles: delaunay.triangles, starts, spokes }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn site(&self, cell: usize) -> [f64; 2] {
        [self.points[cell].x, self.points[cell].y]
    }

    pub(crate) fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.around(cell).iter().map(|spoke| spoke.0 as usize).filter(|&other| other < self.len())
    }

    /// A cell's corners in turn, as places in [`corners`](Mesh::corners).
    pub(crate) fn ring(&self, cell: usize) -> impl Iterator<Item = u32> {
        self.around(cell).iter().map(|spoke| spoke.1)
    }

    /// All the cells' corners. Those of the outer cells lie on the frame.
    pub(crate) fn corners(&self) -> Vec<[f64; 2]> {
        let corner = |triangle: &[usize]| {
            let along = |axis: usize, end: f64| {
                let (mut sum, mut count) = (0.0, 0.0_f64);
                for &point in triangle {
                    let at = self.site(point)[axis];
                    if !(0.0..=end).contains(&at) {
                        return at.clamp(0.0, end);
                    } else if point < self.len() {
                        (sum, count) = (sum + at, count + 1.0);
                    }
                }
                sum / count.max(1.0)
            };
            [along(0, WIDTH), along(1, HEIGHT)]
        };
        self.triangles.chunks(3).map(corner).collect()
    }

    pub(super) fn is_outer(&self, cell: usize) -> bool {
        self.around(cell).iter().any(|spoke| spoke.0 as usize >= self.len())
    }

    pub(super) fn cell_area(&self) -> f32 {
        (WIDTH * HEIGHT / self.len() as f64) as f32
    }

    /// Visits each connected patch of the cells that pass a test.
    pub(super) fn patches(&self, within: impl Fn(usize) -> bool, mut visit: impl FnMut(&[usize])) {
        let (mut seen, mut patch) = (vec![false; self.len()], vec![]);
        for first in 0..self.len() {
            if seen[first] || !within(first) {
                continue;
            }
            seen[first] = true;
            patch.clear();
            patch.push(first);
            let mut next = 0;
            while let Some(&cell) = patch.get(next) {
                next += 1;
                for other in self.neighbours(cell) {
                    if !seen[other] && within(other) {
                        seen[other] = true;
                        patch.push(other);
                    }
                }
            }
            visit(&patch);
        }
    }

    fn around(&self, cell: usize) -> &[(u32, u32)] {
        &self.spokes[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }
}

fn scatter(mut rng: Rng, cells: usize) -> Vec<Point> {
    // Rows of a lattice of triangles are closer than its columns.
    let rows = libm::round(libm::sqrt(cells as f64 * HEIGHT / WIDTH / 0.866)) as u64;
    let (tall, mut points) = (HEIGHT / rows as f64, Vec::with_capacity(cells + rows as usize * 5));
    let mut shake = |at: f64, gap: f64, end: f64| {
        let shaken = ((at + (rng.unit() * 2.0 - 1.0) * JITTER) * gap).clamp(gap * 0.25, end - gap * 0.25);
        libm::round(shaken * 100.0) / 100.0
    };
    for row in 0..rows {
        let count = (row + 1) * cells as u64 / rows - row * cells as u64 / rows;
        for column in 0..count {
            let x = shake(column as f64 + 0.25 + 0.5 * (row % 2) as f64, WIDTH / count as f64, WIDTH);
            points.push(Point { x, y: shake(row as f64 + 0.5, tall, HEIGHT) });
        }
    }
    let columns = cells as u64 / rows;
    for y in (0..rows).map(|row| (row as f64 + 0.5) * tall) {
        points.extend([-tall, WIDTH + tall].map(|x| Point { x, y }));
    }
    for x in (0..columns).map(|column| (column as f64 + 0.5) * WIDTH / columns as f64) {
        points.extend([-tall, HEIGHT + tall].map(|y| Point { x, y }));
    }
    points
}

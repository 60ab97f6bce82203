//! The shapes of cells on a page, and which of them lie side by side.

use super::raster::Raster;
use super::{NONE, Point};
use crate::land::{HEIGHT, Mesh, WIDTH};
use crate::maps::Set;
use crate::sheet::shapes::Polygon;

/// What a story's `x` and `y` are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Plane {
    /// East and south, as on a screen.
    Flat,
    /// Longitude and latitude.
    Degrees,
}

/// One side of a cell, which runs clockwise around it on the page.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub(super) cell: u32,
    pub(super) from: u32,
    pub(super) next: u32,
    /// The same side of the cell beyond it, if there is one.
    pub(super) twin: u32,
}

pub(crate) struct Ground {
    pub(crate) size: Point,
    pub(super) corners: Vec<Point>,
    pub(super) sides: Vec<Side>,
    /// The middle of each cell.
    pub(super) sites: Vec<Point>,
    pub(super) raster: Raster,
    /// Whether the cells only sample the land, so that their outlines are drawn smooth and rough like real ones.
    pub(super) natural: bool,
    /// The story's point at the page's top left, and the page's units for one of the story's.
    origin: [f64; 2],
    pub(crate) scale: [f64; 2],
    pub(crate) plane: Plane,
}

impl Ground {
    pub(crate) fn generated(mesh: &Mesh) -> Ground {
        let mut ground = Ground::blank([WIDTH as f32, HEIGHT as f32], [0.0; 2], [1.0; 2], Plane::Flat);
        ground.corners = mesh.corners().into_iter().map(|corner| ground.project(corner)).collect();
        let mut ring = vec![];
        for cell in 0..mesh.len() {
            ring.clear();
            ring.extend(mesh.ring(cell));
            ground.add_ring(&mut ring, true);
            ground.sites.push(ground.project(mesh.site(cell)));
        }
        ground.natural = true;
        ground.joined()
    }

    /// A page that holds these cells, each with its middle and any number of polygons, and these other points.
    /// Cells lie side by side where they share two corners exactly.
    pub(crate) fn brought(cells: &[([f64; 2], &[Polygon])], points: &[[f64; 2]], plane: Plane) -> Ground {
        let corners = cells.iter().flat_map(|cell| cell.1).flatten().flatten();
        let (mut low, mut high) = ([f64::MAX; 2], [f64::MIN; 2]);
        for point in corners.chain(points) {
            (low, high) = ([0, 1].map(|at| low[at].min(point[at])), [0, 1].map(|at| high[at].max(point[at])));
        }
        if low[0] > high[0] {
            (low, high) = ([0.0; 2], [0.0; 2]);
        }
        // Degrees of longitude narrow towards the poles.
        let stretch = match plane {
            Plane::Flat => [1.0, 1.0],
            Plane::Degrees => [libm::cos(((low[1] + high[1]) / 2.0).to_radians()).max(0.2), -1.0],
        };
        let spans = [0, 1].map(|at| (high[at] - low[at]) * stretch[at].abs());
        let longest = Some(spans[0].max(spans[1])).filter(|&span| span > 0.0).unwrap_or(1.0);
        let margin = if cells.is_empty() { 90.0 } else { 30.0 };
        let unit = (1000.0 - 2.0 * margin) / longest;
        let size = [(spans[0] * unit + 2.0 * margin).max(600.0), (spans[1] * unit + 2.0 * margin).max(400.0)];
        let scale = stretch.map(|stretch| stretch * unit);
        let origin = [0, 1].map(|at| (low[at] + high[at]) / 2.0 - size[at] / 2.0 / scale[at]);

        let mut ground = Ground::blank(size.map(|side| side as f32), origin, scale, plane);
        let mut known = Set::default();
        for (site, polygons) in cells {
            for (at, ring) in polygons.iter().flat_map(|polygon| polygon.iter().enumerate()) {
                let mut number = |point: &[f64; 2]| {
                    let point = ground.project(*point);
                    let (number, new) = known.insert_full(point.map(f32::to_bits));
                    ground.corners.extend(new.then_some(point));
                    number as u32
                };
                let mut ring: Vec<_> = ring.iter().map(&mut number).collect();
                ring.dedup();
                if ring.first() == ring.last() {
                    ring.pop();
                }
                ground.add_ring(&mut ring, at == 0);
            }
            ground.sites.push(ground.project(*site));
        }
        // Many cells of few sides are a mesh, and anything else is somebody's real borders.
        ground.natural = cells.len() >= 200 && ground.sides.len() < cells.len() * 8;
        ground.joined()
    }

    /// Where a story's `x` and `y` are on the page.
    pub(crate) fn project(&self, point: [f64; 2]) -> Point {
        [0, 1].map(|at| ((point[at] - self.origin[at]) * self.scale[at]) as f32)
    }

    /// The cell at a point of the page: the one whose middle is nearest, if they only sample the land.
    pub(crate) fn cell_at(&self, point: Point) -> Option<usize> {
        let coarse = Some(self.raster.at(point)).filter(|&cell| cell != NONE)? as usize;
        let far = |cell: &usize| super::gap(self.sites[*cell], point);
        if self.natural { (0..self.cells()).min_by(|a, b| far(a).total_cmp(&far(b))) } else { Some(coarse) }
    }

    pub(crate) fn cells(&self) -> usize {
        self.sites.len()
    }

    /// A point of the page as longitude and latitude. A flat page is laid on the equator, where a degree is 25 of its
    /// units either way.
    pub(crate) fn degrees(&self, point: Point) -> [f64; 2] {
        let degrees = |at: usize| match self.plane {
            Plane::Flat => f64::from(point[at] - self.size[at] / 2.0) / [25.0, -25.0][at],
            Plane::Degrees => f64::from(point[at]) / self.scale[at] + self.origin[at],
        };
        [0, 1].map(|at| (degrees(at) * 1e5).round() / 1e5)
    }

    /// Each cell's polygons in degrees. Their rings are closed, and have the inside on their left.
    pub(crate) fn shapes(&self) -> impl Iterator<Item = Vec<Polygon>> {
        let mut rings = self.sides.chunk_by(|a, b| std::ptr::eq(&self.sides[a.next as usize], b)).peekable();
        (0..self.cells() as u32).map(move |cell| {
            let mut polygons: Vec<Polygon> = vec![];
            while let Some(sides) = rings.next_if(|sides| sides[0].cell == cell) {
                let corners: Vec<_> = sides.iter().map(|side| side.from).collect();
                let closed = corners[..1].iter().chain(corners.iter().rev());
                let mut ring: Vec<_> = closed.map(|&corner| self.degrees(self.corners[corner as usize])).collect();
                ring.dedup();
                match polygons.last_mut().filter(|_| self.area(&corners) < 0.0) {
                    Some(outer) => outer.push(ring),
                    None => polygons.push(vec![ring]),
                }
            }
            polygons
        })
    }

    /// The cell on the other side of a side.
    pub(super) fn beyond(&self, side: &Side) -> Option<usize> {
        self.sides.get(side.twin as usize).map(|twin| twin.cell as usize)
    }

    fn blank(size: Point, origin: [f64; 2], scale: [f64; 2], plane: Plane) -> Ground {
        let raster = Raster::new(size);
        Ground { size, corners: vec![], sides: vec![], sites: vec![], raster, natural: false, origin, scale, plane }
    }

    /// Twice a ring's area, which is above 0 if it runs clockwise.
    fn area(&self, ring: &[u32]) -> f64 {
        let corner = |at: &u32| self.corners[*at as usize].map(f64::from);
        let sides = ring.iter().map(corner).zip(ring.iter().cycle().skip(1).map(corner));
        sides.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum()
    }

    /// Adds a ring to the next cell.
    fn add_ring(&mut self, ring: &mut [u32], outer: bool) {
        if ring.len() < 3 {
            return;
        }
        if (self.area(ring) > 0.0) != outer {
            ring.reverse();
        }
        let (cell, first, count) = (self.sites.len() as u32, self.sides.len() as u32, ring.len() as u32);
        let side = |(&from, at): (&u32, u32)| Side { cell, from, next: first + at % count, twin: NONE };
        self.sides.extend(ring.iter().zip(1..).map(side));
    }

    /// Pairs each side with its twin, and paints the raster.
    fn joined(mut self) -> Ground {
        // The sides that leave each corner, as linked lists.
        let (mut last, mut earlier) = (vec![NONE; self.corners.len()], Vec::with_capacity(self.sides.len()));
        for at in 0..self.sides.len() {
            let Side { from, next, .. } = self.sides[at];
            let mut other = last[self.sides[next as usize].from as usize];
            while let Some(side) = self.sides.get(other as usize) {
                if side.twin == NONE && self.sides[side.next as usize].from == from {
                    (self.sides[at].twin, self.sides[other as usize].twin) = (other, at as u32);
                    break;
                }
                other = earlier[other as usize];
            }
            earlier.push(std::mem::replace(&mut last[from as usize], at as u32));
        }
        for sides in self.sides.chunk_by(|a, b| a.cell == b.cell) {
            let ends =
                |side: &Side| [side.from, self.sides[side.next as usize].from].map(|at| self.corners[at as usize]);
            self.raster.paint(sides[0].cell, sides.iter().map(ends));
        }
        self
    }
}

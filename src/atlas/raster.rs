//! A coarse picture of the page, which says what is at a point and how much room there is around it.

use super::{NONE, Point};

/// The side of a pixel.
pub(super) const PIXEL: f32 = 2.5;

#[derive(Clone)]
pub(super) struct Raster {
    columns: usize,
    pub(super) pixels: Vec<u32>,
}

impl Raster {
    pub(super) fn new(size: Point) -> Raster {
        let [columns, rows] = size.map(|side| (side / PIXEL).ceil() as usize);
        Raster { columns, pixels: vec![NONE; columns * rows] }
    }

    /// Fills the shape that these sides bound.
    pub(super) fn paint(&mut self, value: u32, sides: impl Iterator<Item = [Point; 2]>) {
        let first = |at: f32, count: usize| ((at / PIXEL - 0.5).ceil() as usize).min(count);
        let (rows, mut crossings) = (self.pixels.len() / self.columns, vec![]);
        for [a, b] in sides {
            for row in first(a[1].min(b[1]), rows)..first(a[1].max(b[1]), rows) {
                let x = a[0] + (b[0] - a[0]) * ((row as f32 + 0.5) * PIXEL - a[1]) / (b[1] - a[1]);
                crossings.push((row as u64) << 32 | first(x, self.columns) as u64);
            }
        }
        crossings.sort_unstable();
        for pair in crossings.chunks_exact(2) {
            let row = (pair[0] >> 32) as usize * self.columns;
            self.pixels[row + pair[0] as u32 as usize..row + pair[1] as u32 as usize].fill(value);
        }
    }

    pub(super) fn map(&self, value: impl Fn(u32) -> u32) -> Raster {
        Raster { columns: self.columns, pixels: self.pixels.iter().map(|&pixel| value(pixel)).collect() }
    }

    pub(super) fn at(&self, [x, y]: Point) -> u32 {
        let (column, row) = ((x / PIXEL) as usize, (y / PIXEL) as usize);
        if x < 0.0 || y < 0.0 || column >= self.columns {
            return NONE;
        }
        self.pixels.get(row.saturating_mul(self.columns).saturating_add(column)).copied().unwrap_or(NONE)
    }

    pub(super) fn middle(&self, pixel: usize) -> Point {
        [pixel % self.columns, pixel / self.columns].map(|at| (at as f32 + 0.5) * PIXEL)
    }

    /// The pixels of each connected piece that has a value.
    pub(super) fn pieces(&self) -> Vec<Vec<usize>> {
        let (mut left, mut pieces) = (self.pixels.clone(), vec![]);
        for first in 0..left.len() {
            let value = std::mem::replace(&mut left[first], NONE);
            let (mut piece, mut done) = (Vec::from_iter((value != NONE).then_some(first)), 0);
            while let Some(&pixel) = piece.get(done) {
                let column = pixel % self.columns;
                let beside = [pixel - usize::from(column > 0), pixel + usize::from(column + 1 < self.columns)];
                for other in beside.into_iter().chain([pixel.wrapping_sub(self.columns), pixel + self.columns]) {
                    if left.get(other) == Some(&value) {
                        left[other] = NONE;
                        piece.push(other);
                    }
                }
                done += 1;
            }
            pieces.extend((done > 0).then_some(piece));
        }
        pieces
    }

    /// How far each pixel is from another value or the frame, in the page's units.
    pub(super) fn depths(&self) -> Raster {
        // A chamfer transform: a straight step counts 5 and a slanting one 7, so a unit counts 2.
        let (columns, count) = (self.columns, self.pixels.len());
        let mut depths = vec![2; count];
        let inner = || (1..count / columns - 1).flat_map(|row| row * columns + 1..(row + 1) * columns - 1);
        let steps = [(1, 5), (columns, 5), (columns - 1, 7), (columns + 1, 7)];
        let from = |depths: &[u32], at: usize, other: usize, step: u32| {
            if self.pixels[other] == self.pixels[at] { depths[other] + step } else { 2 }
        };
        for at in inner() {
            depths[at] = steps.iter().fold(NONE, |least, &(by, step)| least.min(from(&depths, at, at - by, step)));
        }
        for at in inner().rev() {
            depths[at] =
                steps.iter().fold(depths[at], |least, &(by, step)| least.min(from(&depths, at, at + by, step)));
        }
        depths.iter_mut().for_each(|depth| *depth /= 2);
        Raster { columns, pixels: depths }
    }
}

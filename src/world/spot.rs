//! Where entities are: the distance between two, and the order in which an index keeps those that lie close.

use super::Store;
use super::table::{Column, Layout, Row, Table};
use crate::program::value::to_float;
use crate::program::{PropId, Schema};

/// How far off `null` is, and the cost of a way that there is not.
pub(crate) const FAR: f64 = 1e9;

/// The columns of a type's `x` and `y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Spot {
    pub axes: [Column; 2],
    floats: [bool; 2],
}

impl Spot {
    pub(crate) fn new(schema: &Schema, layout: &Layout, axes: [PropId; 2]) -> Spot {
        Spot { axes: axes.map(|it| layout.column(it)), floats: axes.map(|it| schema.props[it.index()].ty.is_float()) }
    }

    #[inline(always)]
    fn of(&self, table: &Table, row: Row) -> [f64; 2] {
        [0, 1].map(|axis| {
            let bits = table.get(row, self.axes[axis]);
            if self.floats[axis] { to_float(bits) } else { bits as i64 as f64 }
        })
    }

    /// A row's place along a curve that fills each square of the plane before it goes on to the next.
    pub(super) fn key(&self, table: &Table, row: Row) -> i64 {
        interleave(self.of(table, row).map(notch))
    }
}

impl Store {
    #[inline(always)]
    pub(crate) fn position(&self, spot: &Spot, row: Row) -> [f64; 2] {
        spot.of(&self.tables[usize::from(spot.axes[0].table)], row)
    }

    #[inline]
    pub(crate) fn distance(&self, spots: &[Spot; 2], [a, b]: [Row; 2]) -> f64 {
        if a == 0 || b == 0 {
            return FAR;
        }
        let ([ax, ay], [bx, by]) = (self.position(&spots[0], a), self.position(&spots[1], b));
        ((ax - bx) * (ax - bx) + (ay - by) * (ay - by)).sqrt().min(f64::MAX)
    }
}

/// The first and last keys of a few squares that together hold a circle.
pub(crate) fn squares(centre: [f64; 2], radius: f64) -> impl Iterator<Item = (i64, i64)> {
    // The slack covers what `distance` loses in rounding.
    let reach = radius.max(0.0) * (1.0 + 1e-9) + 1e-6;
    let (low, high) = (centre.map(|at| notch(at - reach)), centre.map(|at| notch(at + reach)));
    let shift = u32::BITS - ((high[0] - low[0]).max(high[1] - low[1]) / 3).leading_zeros();
    let along = move |axis: usize| (low[axis] >> shift..=high[axis] >> shift).map(move |square| square << shift);
    let firsts = along(0).flat_map(move |x| along(1).map(move |y| interleave([x, y])));
    firsts.map(move |first| (first, first + ((1 << (2 * shift)) - 1)))
}

/// In 31 bits, which tell sixty-fourths apart out to 16 million either way. All beyond that share the last.
fn notch(at: f64) -> u32 {
    (at * 64.0 + f64::from(1 << 30)).min(f64::from(i32::MAX)) as u32
}

fn interleave(notches: [u32; 2]) -> i64 {
    const MASKS: [u64; 5] =
        [0xFFFF_0000_FFFF, 0xFF_00FF_00FF_00FF, 0xF0F_0F0F_0F0F_0F0F, 0x3333_3333_3333_3333, 0x5555_5555_5555_5555];
    let spread = |notch| {
        MASKS.iter().zip([16, 8, 4, 2, 1]).fold(u64::from(notch), |bits, (mask, by)| (bits | bits << by) & mask)
    };
    (spread(notches[0]) | spread(notches[1]) << 1) as i64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::Rng;

    #[test]
    fn a_point_of_a_circle_is_in_just_one_of_its_squares_at_any_scale() {
        let mut rng = Rng::new(1);
        for scale in [0.001, 1.0, 1000.0, 1e7, 1e12, 1e300] {
            for _ in 0..500 {
                let mut signed = || rng.unit() * 2.0 - 1.0;
                let (centre, radius) = ([signed() * scale, signed() * scale], signed().abs() * signed().abs() * scale);
                let key = interleave(centre.map(|at| notch(at + signed() * radius)));
                assert_eq!(squares(centre, radius).filter(|&(first, last)| (first..=last).contains(&key)).count(), 1);
                assert!(squares(centre, radius).count() <= 16);
            }
        }
    }
}

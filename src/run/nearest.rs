//! How wide to look for the nearest match. It is a guess from earlier searches, and changes no result.

use crate::maps::Map;
use crate::program::value::{from_float, to_float};
use crate::world::spot::FAR;
use crate::world::table::Row;

/// Up to this many entities are all looked at.
const FEW: Row = 24;
/// How many circles are tried before the whole plane, and how much wider each is than the last.
const CIRCLES: u64 = 4;
const GROWTH: f64 = 2.5;

/// For each query by its place: about how far off its nearest match has been.
#[derive(Default)]
pub(super) struct Reaches(Map<u32, f64>);

impl Reaches {
    /// The first radius, and how many circles are left to try.
    #[inline(never)]
    pub(super) fn first(&self, site: u32, rows: Row) -> [u64; 2] {
        match self.0.get(&site).filter(|_| rows > FEW) {
            Some(reach) => [from_float(reach * 1.5), CIRCLES],
            None => [from_float(f64::MAX), 0],
        }
    }

    /// Tells whether to look again. If not, it leaves the distance of the match as the radius, or 0 if there is none.
    /// The registers are those two, and then that distance, negated.
    #[inline(never)]
    pub(super) fn widen(&mut self, site: u32, registers: &mut [u64], found: bool) -> bool {
        let [radius, left, best, ..] = registers else { return false };
        if !found && *left > 0 {
            *left -= 1;
            *radius = from_float(if *left == 0 { f64::MAX } else { to_float(*radius) * GROWTH });
            return true;
        }
        let distance = if found { -to_float(*best) } else { 0.0 };
        if found && distance < FAR {
            let reach = self.0.entry(site).or_insert(distance);
            *reach += (distance - *reach) / 8.0;
        }
        *radius = from_float(distance);
        false
    }
}

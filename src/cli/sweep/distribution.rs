//! The spread of a measure over any number of worlds, in bounded memory.

use std::collections::BTreeMap;

/// With more different values than this, neighbours are merged.
const MOST_VALUES: usize = 1 << 13;
/// The most rows of a histogram.
const MOST_BINS: f64 = 12.0;

#[derive(Default)]
pub(super) struct Distribution {
    /// By the [`key`] of a value less its `dropped` last bits: the first such value, and how many there were.
    groups: BTreeMap<i64, (f64, u64)>,
    dropped: u32,
    count: u64,
    mean: f64,
    /// The lowest and the highest value, each with the first seed that gave it.
    pub ends: Option<[(f64, u64); 2]>,
    has_fractions: bool,
}

/// A bar of a histogram: the values from the first up to but without the second, and how many there are.
pub(super) type Bin = (f64, f64, u64);

/// Orders as the values do.
fn key(value: f64) -> i64 {
    let magnitude = value.abs().to_bits() as i64;
    if value < 0.0 { -magnitude } else { magnitude }
}

impl Distribution {
    pub(super) fn add(&mut self, value: f64, seed: u64) {
        self.count += 1;
        // Each part is divided first, so that nothing overflows.
        self.mean += value / self.count as f64 - self.mean / self.count as f64;
        self.has_fractions |= value.fract() != 0.0;
        let [lowest, highest] = self.ends.get_or_insert([(value, seed); 2]);
        if value < lowest.0 {
            *lowest = (value, seed);
        } else if value > highest.0 {
            *highest = (value, seed);
        }
        self.groups.entry(key(value) >> self.dropped).or_insert((value, 0)).1 += 1;
        while self.groups.len() > MOST_VALUES {
            self.dropped += 1;
            for (key, (value, count)) in std::mem::take(&mut self.groups) {
                self.groups.entry(key >> 1).or_insert((value, 0)).1 += count;
            }
        }
    }

    pub(super) fn mean(&self) -> f64 {
        self.mean
    }

    pub(super) fn is_exact(&self) -> bool {
        self.dropped == 0
    }

    pub(super) fn is_whole(&self) -> bool {
        !self.has_fractions
    }

    /// The lowest value that at least this many worlds in a hundred do not exceed.
    pub(super) fn quantile(&self, percent: u64) -> f64 {
        let (wanted, mut seen) = ((u128::from(self.count) * u128::from(percent)).div_ceil(100), 0);
        let reached = self.groups.values().find(|&&(_, count)| {
            seen += u128::from(count);
            seen >= wanted
        });
        reached.map_or(0.0, |&(value, _)| value)
    }

    /// Bins of one round width, from that of the lowest value to that of the highest.
    pub(super) fn histogram(&self) -> Vec<Bin> {
        let Some([(lowest, _), (highest, _)]) = self.ends else { return vec![] };
        // The finest width is what two decimals can show, and what the values' own digits can tell apart.
        let finest = if self.is_whole() { 1.0 } else { 0.01 };
        let least = (highest / (MOST_BINS - 1.0) - lowest / (MOST_BINS - 1.0)).max(lowest.abs() * 1e-14);
        let powers = std::iter::successors(Some(finest), |power| Some(power * 10.0));
        let mut widths = powers.flat_map(|power| [power, 2.0 * power, 5.0 * power]);
        let width: f64 = widths.find(|&width| width >= least).expect("the widths grow without end");
        // The nudge keeps 0.3 out of the bin that ends with 3 times 0.1.
        let place = |value: f64| (value / width + if self.is_whole() { 0.0 } else { 1e-9 }).floor();
        let first = place(lowest);
        let edges = (0..=(place(highest) - first) as usize).map(|at| (first + at as f64) * width);
        let mut bins: Vec<Bin> = edges.map(|from| (from, from + width, 0)).collect();
        self.groups.values().for_each(|&(value, count)| bins[(place(value) - first) as usize].2 += count);
        bins
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(values: impl IntoIterator<Item = f64>) -> Distribution {
        let mut distribution = Distribution::default();
        values.into_iter().zip(1..).for_each(|(value, seed)| distribution.add(value, seed));
        distribution
    }

    #[test]
    fn few_values_give_exact_figures() {
        let spread = of([3.0, -7.0, 3.0, 21.0]);
        assert_eq!([25, 50, 75, 90].map(|percent| spread.quantile(percent)), [-7.0, 3.0, 3.0, 21.0]);
        assert_eq!((spread.mean(), spread.ends), (5.0, Some([(-7.0, 2), (21.0, 4)])));
        assert_eq!(spread.histogram()[..3], [(-10.0, -5.0, 1), (-5.0, 0.0, 0), (0.0, 5.0, 2)]);
    }

    #[test]
    fn many_values_take_bounded_room_and_stay_close() {
        let spread = of((0..100_000_u64).map(|n| 1e9 + (n * 7919 % 100_000) as f64));
        assert!(!spread.is_exact() && spread.groups.len() <= MOST_VALUES);
        assert!((spread.quantile(50) - 1e9 - 50_000.0).abs() < 50.0);
    }

    #[test]
    fn a_histogram_holds_every_value_at_any_scale() {
        for values in [[f64::MIN, 0.0, f64::MAX], [9e18, 9e18, 9e18], [1e-300, 2e-300, 0.0], [0.1, 0.3, 0.7]] {
            let bins = of(values).histogram();
            assert!(bins.len() <= 13, "{values:?}");
            assert_eq!(bins.iter().map(|bin| bin.2).sum::<u64>(), 3);
        }
    }
}

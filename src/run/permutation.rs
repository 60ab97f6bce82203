//! The keyed random order of a type's rows, in which `pick` takes the first match.
//!
//! It permutes as many bits as the rows need, at least 6. Each round adds a key, multiplies by an odd number and folds
//! the high half onto the low. Few bits mix slowly, and take twice the rounds. Changing any of this changes every world.

use crate::words::Rng;
use crate::world::table::Row;
use multiversion::multiversion;

/// The number of values that are worked on at once.
pub(super) const LANES: usize = 8;
pub(super) type Lanes = [u32; LANES];

const FEW_BITS: u32 = 12;

const MULTIPLIERS: [u32; 8] = {
    let (mut all, mut rng, mut round) = ([0; 8], Rng::new(Rng::label("pick")), 0);
    while round < all.len() {
        // In the low bits, which are all that a small type uses, 3 modulo 8 mixes well.
        all[round] = rng.next_u64() as u32 & !7 | 3;
        round += 1;
    }
    all
};

const INVERSES: [u32; 8] = {
    let (mut all, mut round) = (MULTIPLIERS, 0);
    while round < all.len() {
        // Euler's theorem: the odd numbers modulo 2^32 are a group of order 2^31.
        all[round] = all[round].wrapping_pow((1 << 31) - 1);
        round += 1;
    }
    all
};

#[derive(Clone, Copy, Default)]
pub(super) struct Permutation {
    keys: [u32; 8],
    mask: u32,
    shift: u32,
}

/// Runs `$body` with `$rounds` as a constant, so that the rounds unroll.
macro_rules! with_rounds {
    ($order:expr, $rounds:ident => $body:expr) => {
        if $order.mask >> (FEW_BITS - 1) == 0 {
            const $rounds: usize = 8;
            $body
        } else {
            const $rounds: usize = 4;
            $body
        }
    };
}

impl Permutation {
    /// The number of ranks for a type with this many rows.
    #[inline(always)]
    pub(super) fn size(rows: Row) -> u32 {
        rows.next_power_of_two().max(64)
    }

    #[inline(always)]
    pub(super) fn new(key: u64, rows: Row) -> Permutation {
        let (size, more) = (Permutation::size(rows), Rng::from_key(key).next_u64());
        let keys =
            [key, key >> 32, more, more >> 32, key >> 16, key >> 48, more >> 16, more >> 48].map(|key| key as u32);
        Permutation { keys, mask: size - 1, shift: size.ilog2().div_ceil(2) }
    }

    /// Added after the last of few rounds, which would otherwise treat a row alike under every key.
    #[inline(always)]
    fn last_key<const ROUNDS: usize>(&self) -> u32 {
        if ROUNDS < self.keys.len() { self.keys[4] ^ self.keys[7] } else { 0 }
    }

    #[inline(always)]
    fn forward<const ROUNDS: usize, const N: usize>(&self, mut values: [u32; N]) -> [u32; N] {
        for (key, multiplier) in self.keys.into_iter().zip(MULTIPLIERS).take(ROUNDS) {
            for value in &mut values {
                let mixed = value.wrapping_add(key).wrapping_mul(multiplier) & self.mask;
                *value = mixed ^ mixed >> self.shift;
            }
        }
        values.map(|value| (value.wrapping_add(self.last_key::<ROUNDS>()) & self.mask) + 1)
    }

    #[inline(always)]
    fn backward<const ROUNDS: usize>(&self, rows: Lanes) -> Lanes {
        let mut values = rows.map(|row| row.wrapping_sub(1).wrapping_sub(self.last_key::<ROUNDS>()) & self.mask);
        for round in (0..ROUNDS).rev() {
            for value in &mut values {
                let unfolded = *value ^ *value >> self.shift;
                *value = unfolded.wrapping_mul(INVERSES[round]).wrapping_sub(self.keys[round]) & self.mask;
            }
        }
        values
    }

    /// The row with a rank. It may be past the last that exists.
    #[inline(always)]
    pub(super) fn row(&self, rank: u32) -> Row {
        with_rounds!(self, ROUNDS => self.forward::<ROUNDS, 1>([rank])[0])
    }
}

/// The rows with the ranks from `first` up.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn rows_from(order: &Permutation, first: u32, rows: &mut [Row; 2 * LANES]) {
    let ranks = std::array::from_fn(|at| first + at as u32);
    *rows = with_rounds!(order, ROUNDS => order.forward::<ROUNDS, { 2 * LANES }>(ranks));
}

#[multiversion(targets("x86_64+avx2"))]
pub(super) fn to_rows(order: &Permutation, ranks: &mut [Lanes]) {
    with_rounds!(order, ROUNDS => ranks.iter_mut().for_each(|lanes| *lanes = order.forward::<ROUNDS, LANES>(*lanes)));
}

/// Replaces rows with their ranks, and gives what [`lowest`] would.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn to_ranks(order: &Permutation, rows: &mut [Lanes], floor: u32) -> Option<u32> {
    with_rounds!(order, ROUNDS => rows.iter_mut().for_each(|lanes| *lanes = order.backward::<ROUNDS>(*lanes)));
    least(rows, floor)
}

/// The lowest rank from `floor` up.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn lowest(ranks: &[Lanes], floor: u32) -> Option<u32> {
    least(ranks, floor)
}

#[inline(always)]
fn least(ranks: &[Lanes], floor: u32) -> Option<u32> {
    let mut least = [u32::MAX; LANES];
    for lanes in ranks {
        least = std::array::from_fn(|at| least[at].min(lanes[at].wrapping_sub(floor)));
    }
    let above = least.into_iter().fold(u32::MAX, u32::min);
    (above < 1 << 31).then(|| above + floor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_has_one_rank_which_leads_back_to_it() {
        for rows in [1, 64, 65, 2048, 2049, 70_000] {
            let (order, size) = (Permutation::new(Rng::new(rows.into()).key(), rows), Permutation::size(rows));
            let mut ranks: Vec<_> = (1..=size).collect();
            assert_eq!(to_ranks(&order, ranks.as_chunks_mut().0, 5), Some(5));
            assert!(ranks.iter().map(|&rank| order.row(rank)).eq(1..=size));
        }
    }

    /// Chi-squared over which of the matches comes first, as a number of standard deviations.
    fn bias(rows: Row, matches: &[Row; LANES], draws: u32) -> f64 {
        let (mut rng, mut wins) = (Rng::new(u64::from(rows ^ matches[1])), [0.0; LANES]);
        for _ in 0..draws {
            let mut ranks = [*matches];
            let first = to_ranks(&Permutation::new(rng.next_u64(), rows), &mut ranks, 0);
            wins[ranks[0].iter().position(|&rank| Some(rank) == first).unwrap()] += 1.0;
        }
        let (due, freedom) = (f64::from(draws) / LANES as f64, LANES as f64 - 1.0);
        (wins.iter().map(|won| (won - due) * (won - due) / due).sum::<f64>() - freedom) / (2.0 * freedom).sqrt()
    }

    #[test]
    fn neighbouring_and_strided_matches_come_first_equally_often_at_every_size() {
        let draws = std::env::var("MOIRAI_DRAWS").map_or(4000, |draws| draws.parse().unwrap());
        for bits in 6..=24 {
            for stride in [1, 3, 1 << (bits / 2 - 1), 1 << (bits / 2), 1 << (bits - 4)] {
                let matches = [0, 1, 2, 3, 4, 5, 7, 8].map(|at| (at * stride) % ((1 << bits) - 1) + 1);
                if (1..LANES).all(|at| !matches[..at].contains(&matches[at])) {
                    let bias = bias(1 << bits, &matches, draws);
                    assert!(bias < 6.5, "{bits} bits, stride {stride}: {bias}");
                }
            }
        }
    }
}

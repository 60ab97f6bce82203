//! The random number generator behind every choice that Moirai makes.

/// The step between draws: 2^64 over the golden ratio, as in SplitMix64.
const DRAW_STEP: u64 = 0x9E37_79B9_7F4A_7C15;
/// The step between labels. It is odd, so two labels never give the same fork.
const LABEL_STEP: u64 = 0xD134_2543_DE82_EF95;
/// Keeps label 0 of key 0 off the mixer's fixed point.
const FORK_OFFSET: u64 = 0x243F_6A88_85A3_08D3;
/// The key that seeds are forked from.
const ROOT_KEY: u64 = 0x1319_8A2E_0370_7344;

/// A small counter-based generator that gives the same numbers on every platform.
///
/// Work that must not disturb other work takes a [`fork`](Rng::fork) under a label of its own.
/// It is not fit for secrets.
///
/// ```
/// use moirai::words::Rng;
///
/// let world = Rng::new(7);
/// let mut dice = world.fork(Rng::label("dice"));
/// let roll = dice.below(6);
/// assert_eq!(roll, world.fork(Rng::label("dice")).below(6));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rng(u64);

impl Rng {
    /// The generator for a seed. Near seeds are unrelated.
    #[inline]
    pub const fn new(seed: u64) -> Rng {
        Rng(ROOT_KEY).fork(seed)
    }

    /// A label for [`fork`](Rng::fork), made from a name by a hash that never changes.
    #[inline]
    pub const fn label(name: &str) -> u64 {
        let bytes = name.as_bytes();
        let mut hash = Rng::new(bytes.len() as u64);
        let mut at = 0;
        while at < bytes.len() {
            hash = hash.fork(bytes[at] as u64);
            at += 1;
        }
        hash.0
    }

    /// A generator unrelated to this one and to its other forks. This one does not advance.
    #[inline]
    #[must_use]
    pub const fn fork(&self, label: u64) -> Rng {
        // Pelle Evensen's Moremur mixer. Draws use another, so that no fork echoes a draw.
        let mut z = self.0.wrapping_add(label.wrapping_mul(LABEL_STEP).wrapping_add(FORK_OFFSET));
        z = (z ^ (z >> 27)).wrapping_mul(0x3C79_AC49_2BA7_B653);
        z = (z ^ (z >> 33)).wrapping_mul(0x1C69_B3F7_4AC4_AE35);
        Rng(z ^ (z >> 27))
    }

    /// The next 64 random bits.
    #[inline]
    pub const fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(DRAW_STEP);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }

    /// A number from 0 up to but without `n`, each equally likely. It is 0 if `n` is.
    #[inline]
    pub const fn below(&mut self, n: u64) -> u64 {
        // Lemire's method: multiply, and refuse the few products that would favour some results.
        let mut product = self.next_u64() as u128 * n as u128;
        if (product as u64) < n {
            let surplus = n.wrapping_neg() % n;
            while (product as u64) < surplus {
                product = self.next_u64() as u128 * n as u128;
            }
        }
        (product >> 64) as u64
    }

    /// A float from 0 up to but without 1.
    #[inline]
    pub const fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// The whole state, for [`from_key`](Rng::from_key).
    #[inline]
    pub const fn key(&self) -> u64 {
        self.0
    }

    /// The generator that had this [`key`](Rng::key). For a seed, use [`new`](Rng::new).
    #[inline]
    pub const fn from_key(key: u64) -> Rng {
        Rng(key)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// Whether each bit differs between the two numbers about half of the time.
    fn unrelated(pair: impl Fn(u64) -> (u64, u64)) -> bool {
        let differences: Vec<_> = (0..4_096).map(pair).map(|(a, b)| a ^ b).collect();
        // Five standard deviations.
        (0..64).all(|bit| differences.iter().filter(|&&bits| bits >> bit & 1 == 1).count().abs_diff(2_048) < 160)
    }

    #[test]
    fn draws_are_splitmix64() {
        assert_eq!(Rng::from_key(0).next_u64(), 0xE220_A839_7B1D_CDAF);
    }

    #[test]
    fn near_seeds_labels_and_names_are_unrelated() {
        let rng = Rng::new(0);
        assert!(unrelated(|n| (Rng::new(n).key(), Rng::new(n + 1).key())));
        assert!(unrelated(|n| (rng.fork(n).key(), rng.fork(n + 1).key())));
        assert!(unrelated(|n| (rng.fork(n).key(), rng.fork(n | 1 << 63).key())));
        assert!(unrelated(|n| (Rng::new(n).fork(n + 1).key(), Rng::new(n + 1).fork(n).key())));
        assert!(unrelated(|n| (rng.fork(n).fork(n + 1).key(), rng.fork(n + 1).fork(n).key())));
        assert!(unrelated(|n| (Rng::label(&format!("a{n}")), Rng::label(&format!("b{n}")))));
    }

    #[test]
    fn forks_and_draws_do_not_meet() {
        let (mut rng, mut seen) = (Rng::from_key(0), BTreeSet::new());
        for _ in 0..100 {
            for mut fork in (0..100).map(|label| rng.fork(label)) {
                assert!(seen.insert(fork.key()) && seen.insert(fork.next_u64()));
            }
            assert!(seen.insert(rng.key()) && seen.insert(rng.next_u64()));
        }
    }

    #[test]
    fn bounded_draws_have_no_bias() {
        // With this bound a plain remainder favours the first third, and a plain product the multiples of three.
        let (mut rng, bound) = (Rng::new(1), 3 << 62);
        let draws: Vec<_> = (0..9_000).map(|_| rng.below(bound)).collect();
        assert!(draws.iter().all(|&draw| draw < bound));
        assert!(draws.iter().filter(|&&draw| draw < 1 << 62).count().abs_diff(3_000) < 200);
        assert!(draws.iter().filter(|&&draw| draw % 3 == 0).count().abs_diff(3_000) < 200);
        assert_eq!((rng.below(0), rng.below(1)), (0, 0));
    }

    #[test]
    fn units_fill_their_range() {
        let (mut rng, mut tenths) = (Rng::new(1), [0usize; 10]);
        (0..10_000).for_each(|_| tenths[(rng.unit() * 10.0) as usize] += 1);
        assert!(tenths.iter().all(|count| count.abs_diff(1_000) < 150), "{tenths:?}");
    }
}

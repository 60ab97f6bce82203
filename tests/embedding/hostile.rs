//! Saves that have been changed and given a true checksum.

#[path = "../support/spoiling.rs"]
mod spoiling;

use moirai::words::Rng;
use spoiling::{sealed, use_it};

#[test]
#[allow(clippy::disallowed_methods, reason = "a longer search is asked for from outside")]
fn no_change_to_a_save_makes_it_panic() {
    let bytes = super::campaigns::campaign().to_bytes();
    let body = &bytes[bytes.iter().position(|&byte| byte == b'\n').unwrap() + 1..];
    assert!(use_it(&sealed(2, body)).is_some());
    let tries = std::env::var("SPOILT").map_or(400, |count| count.parse().unwrap());
    let opened = (0..tries).filter_map(|seed| {
        let (mut rng, mut body) = (Rng::new(seed), body.to_vec());
        let at = rng.below(body.len() as u64) as usize;
        body[at] =
            [body[at].wrapping_add(1), body[at].wrapping_sub(1), 0, 0xff, rng.next_u64() as u8][rng.below(5) as usize];
        std::panic::catch_unwind(|| use_it(&sealed(2, &body))).unwrap_or_else(|_| panic!("with the seed {seed}"))
    });
    assert!(opened.count() as u64 > tries / 20, "too few are read at all, so the rest is not tried");
}

#[test]
fn a_part_that_claims_more_than_it_could_hold_is_refused() {
    // No release, limits or calls, a seed, no start, and one epoch whose only file claims four gigabytes.
    let body = [0, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0, 0, 5, 0xff, 0xff, 0xff, 0xff, 0];
    assert_eq!(moirai::Save::read(&sealed(2, &body)).unwrap_err().0.code, "save-damaged");
}

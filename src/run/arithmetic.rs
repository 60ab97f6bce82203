//! The arithmetic that can fault, on values as a world holds them.

use super::fault::Trap;
use crate::program::value::{from_float, to_float};
use crate::program::{Binary, MOST_SNAP, Unary, snapped};

#[inline(always)]
fn whole(result: Option<i64>) -> Result<u64, Trap> {
    result.map(|number| number as u64).ok_or(Trap::Overflow)
}

#[inline(always)]
pub(super) fn remainder(a: i64, b: i64) -> Result<u64, Trap> {
    if b == 0 { Err(Trap::DivisionByZero) } else { Ok(a.wrapping_rem_euclid(b) as u64) }
}

#[inline(always)]
pub(super) fn float(op: Binary, a: u64, b: u64) -> Result<u64, Trap> {
    let (a, b) = (to_float(a), to_float(b));
    let result = match op {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a * b,
        Binary::Div | Binary::Rem if b == 0.0 => return Err(Trap::DivisionByZero),
        Binary::Div => a / b,
        Binary::Rem => float_remainder(a, b.abs()),
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
    };
    if result.is_finite() { Ok(from_float(result)) } else { Err(Trap::Overflow) }
}

fn float_remainder(a: f64, b: f64) -> f64 {
    let rest = libm::fmod(a, b);
    // Raising a tiny negative rest can round up to the divisor itself.
    if rest >= 0.0 { rest } else { Some(rest + b).filter(|&raised| raised < b).unwrap_or(0.0) }
}

#[inline(never)]
pub(super) fn unary(op: Unary, a: u64) -> Result<u64, Trap> {
    match op {
        // These two serve floats as well, since a negative float is held negated.
        Unary::Neg => whole((a as i64).checked_neg()),
        Unary::Abs => whole((a as i64).checked_abs()),
        Unary::Sqrt if (a as i64) < 0 => Err(Trap::NegativeRoot),
        Unary::Sqrt => Ok(from_float(to_float(a).sqrt())),
        Unary::Floor => snap(to_float(a), to_float(a).floor()),
        Unary::Ceiling => snap(to_float(a), to_float(a).ceil()),
        Unary::ExactFloor => truncate(to_float(a).floor()),
        Unary::ExactCeiling => truncate(to_float(a).ceil()),
        Unary::Round => truncate(to_float(a).round_ties_even()),
    }
}

/// A float as a number.
#[inline(always)]
pub(super) fn convert(float: f64, exact: bool) -> Result<u64, Trap> {
    let cut = truncate(float)?;
    if just_misses(float, cut as i64 as f64) && !exact { snap_slowly(float, float) } else { Ok(cut) }
}

/// Whether rounding a float one way took it nearly a whole unit. Only then can snapping it change the result.
#[inline(always)]
fn just_misses(float: f64, rounded: f64) -> bool {
    (float - rounded).abs() > 1.0 - 2.0 * MOST_SNAP
}

/// The number that a float is next to, or else the one that it was `rounded` to.
#[inline(always)]
fn snap(float: f64, rounded: f64) -> Result<u64, Trap> {
    if just_misses(float, rounded) { snap_slowly(float, rounded) } else { truncate(rounded) }
}

#[cold]
fn snap_slowly(float: f64, rounded: f64) -> Result<u64, Trap> {
    truncate(Some(snapped(float)).filter(|&near| near != float).unwrap_or(rounded))
}

#[inline(always)]
fn truncate(float: f64) -> Result<u64, Trap> {
    whole((i64::MIN as f64..i64::MAX as f64).contains(&float).then_some(float as i64))
}

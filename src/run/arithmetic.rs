//! The arithmetic that can fault, on values as a world holds them.

use super::fault::Trap;
use crate::program::{Binary, Unary};
use crate::world::value::{from_float, to_float};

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
        Unary::Floor => truncate(to_float(a).floor()),
        Unary::Ceiling => truncate(to_float(a).ceil()),
        Unary::Round => truncate(to_float(a).round_ties_even()),
    }
}

#[inline(always)]
pub(super) fn truncate(float: f64) -> Result<u64, Trap> {
    whole((i64::MIN as f64..i64::MAX as f64).contains(&float).then_some(float as i64))
}

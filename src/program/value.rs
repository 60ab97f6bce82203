//! How a world holds floats, and how values compare.
//!
//! A float is held as its magnitude's bits, negated if it is negative. Every value but text then orders as an `i64`,
//! so one set of comparisons, ranges and indexes serves all types, and -0 is 0.

use super::Comparison;

/// 100%, as it is held.
pub(crate) const FULL_PERCENTAGE: i64 = 100_f64.to_bits() as i64;

#[inline]
pub(crate) fn from_float(float: f64) -> u64 {
    let bits = float.to_bits() as i64;
    let sign = bits >> 63;
    (((bits & i64::MAX) ^ sign) - sign) as u64
}

#[inline]
pub(crate) fn to_float(value: u64) -> f64 {
    f64::from_bits((value as i64).unsigned_abs() | (value & (1 << 63)))
}

/// The values from `low` to `low + span`, wrapping round, so that "not this value" is a range too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Range {
    pub low: u64,
    pub span: u64,
}

impl Range {
    /// The values `x` for which `x comparison value` holds, if there are any.
    #[inline]
    pub(crate) fn of(comparison: Comparison, value: i64) -> Option<Range> {
        let (low, high) = comparison.bounds(value)?;
        Some(Range { low: low as u64, span: high.wrapping_sub(low) as u64 })
    }

    #[inline(always)]
    pub(crate) fn holds(self, value: u64) -> bool {
        value.wrapping_sub(self.low) <= self.span
    }
}

impl Comparison {
    /// The first and last `x` for which `x self value` holds. For `Ne` they wrap round.
    #[inline]
    pub(crate) fn bounds(self, value: i64) -> Option<(i64, i64)> {
        Some(match self {
            Comparison::Eq => (value, value),
            Comparison::Ne => (value.wrapping_add(1), value.wrapping_sub(1)),
            Comparison::Lt => (i64::MIN, value.checked_sub(1)?),
            Comparison::Le => (i64::MIN, value),
            Comparison::Gt => (value.checked_add(1)?, i64::MAX),
            Comparison::Ge => (value, i64::MAX),
        })
    }

    /// What holds when this does not.
    pub(crate) fn negated(self) -> Comparison {
        match self {
            Comparison::Eq => Comparison::Ne,
            Comparison::Ne => Comparison::Eq,
            Comparison::Lt => Comparison::Ge,
            Comparison::Le => Comparison::Gt,
            Comparison::Gt => Comparison::Le,
            Comparison::Ge => Comparison::Lt,
        }
    }

    /// The same comparison with its sides exchanged.
    pub(crate) fn mirrored(self) -> Comparison {
        match self {
            Comparison::Lt => Comparison::Gt,
            Comparison::Le => Comparison::Ge,
            Comparison::Gt => Comparison::Lt,
            Comparison::Ge => Comparison::Le,
            same => same,
        }
    }
}

/// Compares a number with a float by exact value.
pub(crate) fn compare_mixed(number: i64, float: f64) -> std::cmp::Ordering {
    // The cast rounds, so it can only tie falsely, and a float that ties with a number is whole.
    (number as f64).total_cmp(&float).then_with(|| i128::from(number).cmp(&(float as i128)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cmp::Ordering;

    #[test]
    fn held_floats_order_as_numbers_and_come_back() {
        let floats = [f64::MIN, -2.5, -f64::MIN_POSITIVE, 0.0, 1e-300, 0.1, 100.0, f64::MAX];
        assert!(floats.map(|float| from_float(float) as i64).is_sorted_by(|a, b| a < b));
        assert_eq!(floats.map(|float| to_float(from_float(float))), floats);
        assert_eq!(from_float(-0.0), 0);
    }

    #[test]
    fn ranges_agree_with_their_comparisons() {
        use Comparison::*;
        let values = [i64::MIN, i64::MIN + 1, -1, 0, 1, i64::MAX - 1, i64::MAX];
        for (x, value) in values.into_iter().flat_map(|x| values.map(|value| (x, value))) {
            let holds = [Eq, Ne, Lt, Le, Gt, Ge].map(|op| Range::of(op, value).is_some_and(|r| r.holds(x as u64)));
            assert_eq!(holds, [x == value, x != value, x < value, x <= value, x > value, x >= value]);
        }
    }

    #[test]
    fn a_number_and_a_float_compare_exactly() {
        assert_eq!(compare_mixed((1 << 53) + 1, (1_u64 << 53) as f64), Ordering::Greater);
        assert_eq!(compare_mixed(i64::MAX, i64::MAX as f64), Ordering::Less);
        assert_eq!(compare_mixed(-3, -3.0), Ordering::Equal);
    }
}

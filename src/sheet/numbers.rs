//! Numbers as spreadsheets show them: with a decimal point or comma, and perhaps with their thousands set off.

use std::borrow::Cow;

const SIGNS: [char; 3] = ['+', '-', '−'];

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether digits could stand before a thousands separator.
fn leads(digits: &str) -> bool {
    (1..=3).contains(&digits.len()) && is_digits(digits) && !digits.starts_with('0')
}

/// The mark in a number such as `1,200`, where it could be the decimal mark or set off the thousands.
pub(crate) fn doubtful_mark(text: &str) -> Option<char> {
    let at = text.len().checked_sub(4).filter(|&at| matches!(text.as_bytes()[at], b'.' | b','))?;
    (leads(text[..at].trim_start_matches(SIGNS)) && is_digits(&text[at + 1..])).then_some(text.as_bytes()[at].into())
}

pub(crate) fn other_mark(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

/// The decimal mark, if a number shows which it is.
pub(crate) fn shown_mark(text: &str) -> Option<char> {
    let mut marks = text.bytes().rev().filter(|byte| matches!(byte, b'.' | b','));
    let last = marks.next().filter(|_| doubtful_mark(text).is_none())?;
    Some(if marks.any(|mark| mark == last) { other_mark(last.into()) } else { last.into() })
}

/// A number with this decimal mark, as Rust parses it.
pub(crate) fn plain(text: &str, mark: char) -> Option<Cow<'_, str>> {
    if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-' || byte == b'.' && mark == '.') {
        return Some(text.into());
    }
    let unsigned = text.strip_prefix(SIGNS).unwrap_or(text);
    let (digits, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = digits.split_once(mark).map_or((digits, None), |(whole, rest)| (whole, Some(rest)));
    let groups = Vec::from_iter(whole.split([other_mark(mark), ' ', '\u{202f}', '\u{2009}', '\'', '’']));
    let is_grouped = groups.len() == 1 || leads(groups[0]) && groups[1..].iter().all(|group| group.len() == 3);
    (is_grouped && groups.iter().copied().chain(fraction).all(is_digits)).then(|| {
        let sign = if text.starts_with(['-', '−']) { "-" } else { "" };
        [sign, &groups.concat(), fraction.map_or("", |_| "."), fraction.unwrap_or(""), exponent].concat().into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_that_shows_its_mark_has_one_value() {
        let read = |text| plain(text, shown_mark(text).unwrap_or('.'))?.parse::<f64>().ok();
        for text in ["-1234.5", "−1234,5", "-1,234.5", "-1.234,50", "-1 234,5", "-1'234.5", "-1,2345E+03"] {
            assert_eq!(read(text), Some(-1234.5), "{text}");
        }
        for (text, value) in [("1.000.000", 1e6), ("1,000,000", 1e6), ("0,125", 0.125), ("+7", 7.0), (",5", 0.5)] {
            assert_eq!(read(text), Some(value), "{text}");
        }
        for text in ["1,23,4", "1.2.2024", "12 34", "inf", "NaN", "-", "--1", "1-2", "e", "3 men", "1e"] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn three_digits_after_a_short_number_leave_a_doubt() {
        let marks = ["1,200", "-12.500", "0.200", "1234.500", "1,20"].map(doubtful_mark);
        assert_eq!(marks, [Some(','), Some('.'), None, None, None]);
    }
}

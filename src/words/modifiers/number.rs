//! `ordinal`, `roman` and `spell`, which read the printed digits and leave any other text alone.

use crate::words::text::Tail;

const UNITS: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SCALES: [(u64, &str); 7] = [
    (1_000_000_000_000_000_000, "quintillion"),
    (1_000_000_000_000_000, "quadrillion"),
    (1_000_000_000_000, "trillion"),
    (1_000_000_000, "billion"),
    (1_000_000, "million"),
    (1_000, "thousand"),
    (100, "hundred"),
];
/// How the end of a spelled number changes in its ordinal. Any other end gains "th".
const ORDINAL_ENDS: [(&str, &str); 8] = [
    ("one", "first"),
    ("two", "second"),
    ("three", "third"),
    ("ve", "fth"),
    ("eight", "eighth"),
    ("nine", "ninth"),
    ("ty", "tieth"),
    ("zero", "zeroth"),
];
const NUMERALS: [(u64, &str); 13] = [
    (1000, "M"),
    (900, "CM"),
    (500, "D"),
    (400, "CD"),
    (100, "C"),
    (90, "XC"),
    (50, "L"),
    (40, "XL"),
    (10, "X"),
    (9, "IX"),
    (5, "V"),
    (4, "IV"),
    (1, "I"),
];

/// A number as it was printed, with or without commas between its thousands.
struct Printed<'a> {
    negative: bool,
    whole: u64,
    /// The digits after the point.
    decimals: &'a str,
    /// Empty, `%`, or the ending of an ordinal.
    suffix: &'a str,
}

impl<'a> Printed<'a> {
    fn read(text: &'a str) -> Option<Self> {
        let digits = |text: &'a str| text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let unsigned = text.strip_prefix('-');
        let (first, mut rest) = digits(unsigned.unwrap_or(text));
        let mut whole: u64 = first.parse().ok()?;
        while let Some((group, after)) = rest.strip_prefix(',').map(digits).filter(|(group, _)| group.len() == 3) {
            (whole, rest) = (whole.checked_mul(1000)?.checked_add(group.parse().ok()?)?, after);
        }
        let (decimals, suffix) =
            rest.strip_prefix('.').map(digits).filter(|(d, _)| !d.is_empty()).unwrap_or(("", rest));
        matches!(suffix, "" | "%" | "st" | "nd" | "rd" | "th").then_some(Self {
            negative: unsigned.is_some(),
            whole,
            decimals,
            suffix,
        })
    }
}

pub(super) fn ordinal(tail: &mut Tail, scratch: &mut String) {
    let text = tail.as_str();
    let end = text.len();
    match Printed::read(text) {
        Some(Printed { whole, decimals, suffix: "", .. }) => {
            let suffix = match whole % 10 {
                _ if !decimals.is_empty() || whole % 100 / 10 == 1 => "th",
                1 => "st",
                2 => "nd",
                3 => "rd",
                _ => "th",
            };
            tail.replace(end..end, suffix);
        }
        None if is_spelled(text) => {
            scratch.push_str(text);
            make_ordinal(scratch);
            tail.replace(0..end, scratch);
        }
        _ => {}
    }
}

pub(super) fn roman(tail: &mut Tail, scratch: &mut String) {
    let text = tail.as_str();
    if let Some(Printed { negative: false, whole: mut rest @ 1..=3999, decimals: "", suffix: "" }) = Printed::read(text)
    {
        for (value, numeral) in NUMERALS {
            while rest >= value {
                scratch.push_str(numeral);
                rest -= value;
            }
        }
        tail.replace(0..text.len(), scratch);
    }
}

pub(super) fn spell(tail: &mut Tail, scratch: &mut String) {
    let text = tail.as_str();
    let Some(number) = Printed::read(text) else { return };
    if number.negative {
        scratch.push_str("minus ");
    }
    spell_whole(number.whole, scratch);
    if !number.decimals.is_empty() {
        scratch.push_str(" point");
        for digit in number.decimals.bytes() {
            scratch.extend([" ", UNITS[usize::from(digit - b'0')]]);
        }
    }
    match number.suffix {
        "" => {}
        "%" => scratch.push_str(" percent"),
        _ => make_ordinal(scratch),
    }
    tail.replace(0..text.len(), scratch);
}

fn spell_whole(number: u64, out: &mut String) {
    if number < 20 {
        out.push_str(UNITS[number as usize]);
    } else if let Some(&(size, name)) = SCALES.iter().find(|(size, _)| number >= *size) {
        spell_whole(number / size, out);
        out.extend([" ", name]);
        let rest = number % size;
        if rest > 0 {
            out.push_str(if rest < 100 { " and " } else { " " });
            spell_whole(rest, out);
        }
    } else {
        let (tens, units) = (number as usize / 10, number as usize % 10);
        out.push_str(TENS[tens - 2]);
        if units > 0 {
            out.extend(["-", UNITS[units]]);
        }
    }
}

/// Whether `spell` could have written this, so that `spell|ordinal` reads as `ordinal|spell` does.
fn is_spelled(text: &str) -> bool {
    let is_number = |word| UNITS.contains(&word) || TENS.contains(&word) || SCALES.iter().any(|scale| scale.1 == word);
    let mut words = text.rsplit([' ', '-']);
    words.next().is_some_and(is_number)
        && words.all(|word| is_number(word) || matches!(word, "and" | "minus" | "point"))
}

fn make_ordinal(spelled: &mut String) {
    let (old, new) = ORDINAL_ENDS.into_iter().find(|(old, _)| spelled.ends_with(old)).unwrap_or(("", "th"));
    spelled.truncate(spelled.len() - old.len());
    spelled.push_str(new);
}

//! Comparing texts while ignoring case.

use std::hash::{BuildHasher, Hasher};

use foldhash::quality::FixedState;
use indexmap::IndexSet;

/// Replaces `out` with the form that `text` shares with every text that differs from it only in case.
#[inline]
pub(super) fn fold(text: &str, out: &mut String) {
    out.clear();
    if text.is_ascii() {
        out.push_str(text);
        out.make_ascii_lowercase();
    } else {
        out.extend(folded(text));
    }
}

/// A hash that texts share if they differ only in case. It makes no copy of one in ASCII.
#[inline]
pub(super) fn hash_folded(text: &str, salt: u64, scratch: &mut String) -> u64 {
    let bytes = if text.is_ascii() {
        text.as_bytes()
    } else {
        fold(text, scratch);
        scratch.as_bytes()
    };
    let mut hasher = FixedState::default().build_hasher();
    hasher.write_u64(salt);
    hasher.write_usize(bytes.len());
    let (words, rest) = bytes.as_chunks::<8>();
    // The last word overlaps the one before, which spares a loop over the odd bytes.
    let last = bytes.last_chunk().copied().unwrap_or_else(|| std::array::from_fn(|at| *rest.get(at).unwrap_or(&0)));
    words.iter().chain([&last]).for_each(|&word| hasher.write_u64(lower_ascii(u64::from_le_bytes(word))));
    hasher.finish()
}

/// Lowers the ASCII capitals among eight bytes at once.
#[inline]
fn lower_ascii(bytes: u64) -> u64 {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    // The top bit of each byte says whether its low seven bits are at least `bound`.
    let at_least = |bound: u8| (bytes & each(0x7F)) + each(0x80 - bound);
    bytes | (at_least(b'A') & !at_least(b'Z' + 1) & !bytes & each(0x80)) >> 2
}

pub(super) fn same_folded(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || folded(a).eq(folded(b))
}

/// Unicode's full case folding, by a round trip through upper case: `ẞ`, `ß` and `SS` all end as `ss`.
fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase).flat_map(|lower| {
        // The dotless i is a letter of its own, though its capital is I.
        lower.to_uppercase().flat_map(char::to_lowercase).map(move |c| if lower == 'ı' { lower } else { c })
    })
}

/// Texts to avoid.
#[derive(Clone, Debug, Default)]
pub(super) struct FoldedSet(IndexSet<Box<str>, FixedState>);

impl FoldedSet {
    pub(super) fn new(texts: impl IntoIterator<Item = impl AsRef<str>>) -> FoldedSet {
        FoldedSet(texts.into_iter().map(|text| folded(text.as_ref()).collect::<String>().into()).collect())
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(super) fn contains(&self, text: &str, scratch: &mut String) -> bool {
        !self.is_empty() && {
            fold(text, scratch);
            self.0.contains(scratch.as_str())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_bytes_are_lowered_as_each_would_be() {
        for word in (0..=u8::MAX).map(|byte| [byte, b'Z', 0xFF, byte, byte, 0, b'A', byte]) {
            assert_eq!(lower_ascii(u64::from_le_bytes(word)).to_le_bytes(), word.map(|byte| byte.to_ascii_lowercase()));
        }
    }

    #[test]
    fn case_is_ignored_by_unicode_rules() {
        let same =
            [("Ada", "aDA"), ("Áine", "áINE"), ("Straße", "STRASSE"), ("ẞ", "ss"), ("ΟΔΟΣ", "οδος"), ("\u{212A}", "k")];
        let different = [("Ada", "Áda"), ("ı", "i"), ("[", "{"), ("a", "a ")];
        for (pairs, expected) in [(&same[..], true), (&different[..], false)] {
            for (a, b) in pairs {
                assert_eq!(same_folded(a, b), expected, "{a} {b}");
                for around in ["", "Some Longer Text"] {
                    let [a, b] = [a, b].map(|text| hash_folded(&format!("{around}{text}"), 0, &mut String::new()));
                    assert_eq!(a == b, expected);
                }
                assert_eq!(FoldedSet::new([a]).contains(b, &mut String::new()), expected, "{a} {b}");
                assert_eq!(FoldedSet::new([b]).contains(a, &mut String::new()), expected, "{b} {a}");
            }
        }
    }
}

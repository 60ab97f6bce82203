//! Small things done to text in every format for reading.

use std::borrow::Cow;

use crate::lines;

/// As [`lines::one_line`], with no copy of a text that is one already.
pub(super) fn one_line(text: &str) -> Cow<'_, str> {
    if lines::suspects(text.as_bytes()) == 0 { text.into() } else { lines::one_line(text).into() }
}

/// The most whole characters that fit in that many bytes.
pub(super) fn head(text: &str, bytes: usize) -> &str {
    (0..=bytes.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

/// The same, with an ellipsis if any are lost.
pub(super) fn cut(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes { text.into() } else { format!("{}…", head(text, bytes - '…'.len_utf8())).into() }
}

/// `1600–1652`. A dash beside a minus sign would be misread.
pub(super) fn years(from: i64, to: i64) -> String {
    match (from, to) {
        _ if from == to => from.to_string(),
        (0.., 0..) => format!("{from}–{to}"),
        _ => format!("{from} to {to}"),
    }
}

/// A name from a story's source, as words: `feud_began` is `Feud began`.
pub(super) fn caption(name: &str) -> String {
    let words = name.replace('_', " ");
    if words.trim().is_empty() { name.to_owned() } else { capitalised(words.trim()) }
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// What a record lacks to be a sentence among others.
pub(super) fn full_stop(text: &str) -> &'static str {
    let last = text.trim_end().trim_end_matches(['"', '\'', '”', '’', '»', ')']).chars().next_back();
    if last.is_none_or(|last| ".!?…:;,。！？؟।".contains(last)) { "" } else { "." }
}

//! `cap`, `title`, `upper` and `lower`.

use super::letters::is_accent;
use crate::words::text::Tail;

/// Raises the first letter, unless a digit comes before it: "3rd son" stays.
#[inline]
pub(super) fn cap(tail: &mut Tail, scratch: &mut String) {
    let text = tail.as_mut_str();
    match text.get_mut(..1) {
        Some(first) if first.as_bytes()[0].is_ascii_alphanumeric() => first.make_ascii_uppercase(),
        _ => cap_unicode(tail, scratch),
    }
}

fn cap_unicode(tail: &mut Tail, scratch: &mut String) {
    if let Some((at, first)) = tail.as_str().char_indices().find(|(_, c)| c.is_alphanumeric()) {
        titlecase(first, &mut |c| scratch.push(c));
        tail.replace(at..at + first.len_utf8(), scratch);
    }
}

pub(super) fn title(tail: &mut Tail, scratch: &mut String) {
    let text = tail.as_mut_str();
    if !text.is_ascii() {
        return recase(tail, scratch, |text, at, c, emit| {
            if c.is_alphabetic() && starts_word(text, at) { titlecase(c, emit) } else { emit(c) }
        });
    }
    for at in 0..text.len() {
        if text.as_bytes()[at].is_ascii_lowercase() && starts_word(text, at) {
            text[at..=at].make_ascii_uppercase();
        }
    }
}

pub(super) fn upper(tail: &mut Tail, scratch: &mut String) {
    if tail.as_str().is_ascii() {
        return tail.as_mut_str().make_ascii_uppercase();
    }
    recase(tail, scratch, |_, _, c, emit| c.to_uppercase().for_each(emit));
}

pub(super) fn lower(tail: &mut Tail, scratch: &mut String) {
    if tail.as_str().is_ascii() {
        return tail.as_mut_str().make_ascii_lowercase();
    }
    recase(tail, scratch, |text, at, c, emit| {
        let ends_word = || meets_cased(text[..at].chars().rev()) && !meets_cased(text[at..].chars().skip(1));
        if c == 'Σ' && ends_word() { emit('ς') } else { c.to_lowercase().for_each(emit) }
    });
}

/// Whether only punctuation lies between `at` and the space, dash or start before it.
#[inline]
fn starts_word(text: &str, at: usize) -> bool {
    let separates = |c: char| c.is_whitespace() || matches!(c, '-' | '\u{2010}'..='\u{2015}');
    text[..at].chars().rev().find(|&c| c.is_alphanumeric() || separates(c)).is_none_or(separates)
}

/// Whether the first character, past any apostrophes and accents, has case.
fn meets_cased(mut chars: impl Iterator<Item = char>) -> bool {
    let ignorable = |c: char| is_accent(c) || matches!(c, '\'' | '’' | '.' | ':' | '·' | '\u{ad}');
    chars.find(|&c| !ignorable(c)).is_some_and(|c| c.is_lowercase() || c.is_uppercase() || c.to_lowercase().ne([c]))
}

/// The form of a letter that starts a word. It differs from the capital where one character holds two letters.
fn titlecase(c: char, emit: &mut dyn FnMut(char)) {
    match c {
        'Ǆ'..='ǆ' => emit('ǅ'),
        'Ǉ'..='ǉ' => emit('ǈ'),
        'Ǌ'..='ǌ' => emit('ǋ'),
        'Ǳ'..='ǳ' => emit('ǲ'),
        'ŉ' => c.to_uppercase().for_each(emit),
        // Georgian has capitals, but never starts a word with one.
        '\u{10d0}'..='\u{10ff}' => emit(c),
        // A Greek iota subscript stays a subscript.
        '\u{1f80}'..='\u{1faf}' => emit(char::from_u32(c as u32 | 8).unwrap_or(c)),
        'ᾳ' | 'ᾼ' => emit('ᾼ'),
        'ῃ' | 'ῌ' => emit('ῌ'),
        'ῳ' | 'ῼ' => emit('ῼ'),
        _ => {
            let mut capitals = c.to_uppercase();
            capitals.next().into_iter().for_each(&mut *emit);
            for rest in capitals {
                if rest == 'Ι' { emit('\u{345}') } else { rest.to_lowercase().for_each(&mut *emit) }
            }
        }
    }
}

/// Rewrites each character by `convert`, which is given the whole text, the character's offset and the character.
fn recase(tail: &mut Tail, scratch: &mut String, convert: impl Fn(&str, usize, char, &mut dyn FnMut(char))) {
    let text = tail.as_str();
    for (at, c) in text.char_indices() {
        convert(text, at, c, &mut |c| scratch.push(c));
    }
    // Each mark lies near the one before it, so measuring from there avoids a pass over the text for each.
    let (mut old, mut new) = (0, 0);
    tail.rewrite(scratch, |text, offset| {
        let (start, mut length) = (old.min(offset), 0);
        for (at, c) in text[start..old.max(offset)].char_indices() {
            convert(text, start + at, c, &mut |c| length += c.len_utf8());
        }
        new = if offset < old { new - length } else { new + length };
        old = offset;
        new
    });
}

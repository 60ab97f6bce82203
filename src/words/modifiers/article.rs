//! `a` and `the`.

use super::letters::{is_accent, is_initialism, is_vowel};
use super::lexicon::lexicon;
use crate::words::text::Tail;

lexicon! {
    /// Whether a word that starts so starts with a vowel sound. A `u` that is not listed is left to [`u_is_short`].
    static STARTS: Start -> bool = [
        (true, "a e i o"),
        // A silent h.
        (true, "heir honest honor honour hour hors|"),
        (false, "houri"),
        // The sound of "you" or "w".
        (false, "eu ew oaxac ouab ouach ouag oui once one"),
        (true, "euler oncet oneal oneg oneid oneil oneir oner oneo onesim"),
        // "Uni" is one, unless it is "un" and a word that starts with i.
        (true, "un unid unign unill unim unin unir uniss unisol unitem up"),
        (false, "unanim unary unesco uni unidim unidir unimod unimol uninuc uniram uniroy"),
        (false, "ukr ugand uig uy"),
        (true, "uber ubun udon uh ulu umam uru| uruk ush uz"),
    ];
}

/// The vowels outside ASCII, in lower case: Latin, Greek and Cyrillic.
const OTHER_VOWELS: &str = "àáâãäåæāăąǎǣǽạảấầậèéêëēĕėęěẹẽếềệəìíîïĩīĭįıĳǐịòóôõöøōŏőœǒǫǿơọốồùúûüũūŭůűųǔưụ\
                            αάἀἁεέἐἑηήἠιίἰοόὀυύωώὠаиоуыэі";

pub(super) fn indefinite(tail: &mut Tail) {
    if let Some(at) = place_for_article(tail.as_str()) {
        tail.insert(at, if starts_with_vowel_sound(&tail.as_str()[at..]) { "an " } else { "a " });
    }
}

pub(super) fn definite(tail: &mut Tail) {
    if let Some(at) = place_for_article(tail.as_str()) {
        tail.insert(at, "the ");
    }
}

/// Where the text starts, unless it is blank or has an article already.
fn place_for_article(text: &str) -> Option<usize> {
    let trimmed = text.trim_start();
    let words = skip_punctuation(trimmed);
    let after = match words.as_bytes() {
        [b't' | b'T', b'h' | b'H', b'e' | b'E', ..] => &words[3..],
        [b'a' | b'A', b'n' | b'N', ..] => &words[2..],
        [b'a' | b'A', ..] => &words[1..],
        _ => "",
    };
    (!trimmed.is_empty() && !after.starts_with(char::is_whitespace)).then_some(text.len() - trimmed.len())
}

fn skip_punctuation(text: &str) -> &str {
    text.trim_start_matches(|c: char| !c.is_alphanumeric())
}

fn starts_with_vowel_sound(text: &str) -> bool {
    let words = skip_punctuation(text);
    let Some(first) = words.chars().next() else { return false };
    if first.is_ascii_digit() {
        // A sign is read first: a minus eight, a number eight.
        let signed = text[..text.len() - words.len()].ends_with(['-', '−', '+', '#', '.']);
        return !signed && number_starts_with_vowel(words);
    }
    if !first.is_ascii() {
        return first.to_lowercase().next().is_some_and(|lower| OTHER_VOWELS.contains(lower));
    }
    // Only these letters can go either way, as a sound or by their name.
    match first.to_ascii_lowercase() {
        'a' | 'i' => true,
        'e' | 'f' | 'h' | 'l' | 'm' | 'n' | 'o' | 'r' | 's' | 'u' | 'x' | 'y' => word_starts_with_vowel(words),
        _ => false,
    }
}

fn word_starts_with_vowel(text: &str) -> bool {
    let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    let letters = word.as_bytes();
    let first = letters[0].to_ascii_lowercase();
    if letters.len() == 1 && rest.starts_with(is_accent) {
        return first != b'y' && is_vowel(first);
    }
    if is_read_as_letters(word, rest) {
        return !matches!(first, b'u' | b'y');
    }
    let consonant_follows = letters.get(1).is_some_and(|&next| !is_vowel(next) && !next.eq_ignore_ascii_case(&b'h'));
    STARTS.get(word).unwrap_or_else(|| match first {
        b'u' => u_is_short(letters),
        // Xbox, Yggdrasil.
        b'x' | b'y' => consonant_follows,
        _ => false,
    })
}

/// Whether the ASCII letters `word`, which `rest` follows, begin with the name of a letter.
fn is_read_as_letters(word: &str, rest: &str) -> bool {
    let letters = word.as_bytes();
    if rest.starts_with(|c: char| c.is_alphabetic() || is_accent(c)) {
        return false;
    }
    match letters {
        // An X-ray and an F's worth, but a M'lord.
        [_] => rest
            .strip_prefix(['\'', '’'])
            .is_none_or(|after| after.bytes().take_while(u8::is_ascii_alphabetic).count() < 2),
        // An mRNA.
        [b'a'..=b'z', b'A'..=b'Z', ..] => true,
        [_, b'A'..=b'Z', ..] => is_initialism(&word[..letters.iter().take_while(|c| c.is_ascii_uppercase()).count()]),
        // An nth and an mp3, but a hmm and a shh. Mr and St are short forms, read as words.
        [b'h', b'm', ..] | [b's', b'h', ..] | b"mr" | b"mrs" | b"ms" | b"st" | b"sgt" | [b'A'..=b'Z', ..] => false,
        _ => !letters.iter().any(|&letter| is_vowel(letter)),
    }
}

/// A `u` says "you" when one consonant and a vowel follow it: usual and utopia, but usher and utter.
fn u_is_short(word: &[u8]) -> bool {
    !matches!(word, [_, consonant, vowel, ..] if !is_vowel(*consonant) && is_vowel(*vowel))
}

/// Whether it is read as eight, eleven, eighteen or eighty, with or without hundreds, thousands and so on.
fn number_starts_with_vowel(text: &str) -> bool {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    // Four digits are a year (an 1812 map), unless they measure something (a 1800-year peace).
    let is_year = digits == 4 && !text[digits..].starts_with('-');
    text.starts_with('8') || ((text.starts_with("11") || text.starts_with("18")) && (digits % 3 == 2 || is_year))
}

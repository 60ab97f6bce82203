//! `a` and `the`.

use crate::words::text::Tail;

pub(super) fn indefinite(tail: &mut Tail) {
    if lacks_article(tail.as_str()) {
        tail.insert(0, if in_definite::is_an(tail.as_str()) == in_definite::Is::An { "an " } else { "a " });
    }
}

pub(super) fn definite(tail: &mut Tail) {
    if lacks_article(tail.as_str()) {
        tail.insert(0, "the ");
    }
}

fn lacks_article(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|word| !["a", "an", "the"].iter().any(|a| a.eq_ignore_ascii_case(word)))
}

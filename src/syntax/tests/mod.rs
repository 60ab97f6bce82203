//! Tests of the whole front end, from text to tree and errors.

mod errors;
mod grammar;
mod robustness;
mod tree;

use super::{MAX_NESTING, ast, parse};

/// The name and the text of each story among the syntax cases.
fn cases() -> impl Iterator<Item = (&'static str, &'static str)> {
    let file = include_str!("../../../tests/cases/syntax.cases");
    file.split("=== ").filter_map(|case| case.split_once('\n'))
}

fn sound_cases() -> impl Iterator<Item = &'static str> {
    cases().map(|(_, text)| text).filter(|text| !text.contains("//!"))
}

/// The tree of a story that must have no errors.
#[track_caller]
fn sound(text: &str) -> ast::Story {
    let (story, errors) = parse(text, MAX_NESTING);
    assert_eq!(errors, [], "in {text}");
    story
}

/// The codes of a story's errors.
fn codes(text: &str) -> Vec<&'static str> {
    parse(text, MAX_NESTING).1.iter().map(|error| error.code).collect()
}

/// A number below `bound`.
fn below(rng: &mut crate::words::Rng, bound: usize) -> usize {
    rng.below(bound as u64) as usize
}

//! Round trips. `PROPTEST_CASES=100000 cargo test --release --lib format` runs more of the generated ones.

#[rustfmt::skip]
mod generate;
mod history;
mod shape;

use std::path::Path;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use self::shape::shape;
use super::format;
use crate::Source;
use crate::syntax::{ast, slice};

fn sound(text: &str) -> Result<crate::syntax::ast::Story, Vec<crate::Diagnostic>> {
    super::parsed(text, crate::syntax::MAX_NESTING)
}

/// Formats a story, and checks that the tree and the comments are the same, and that formatting again changes nothing.
fn round_trip(text: &str) -> String {
    let printed = super::print(text, &sound(text).unwrap());
    let context = || format!("\n--- written\n{text}\n--- printed\n{printed}");
    let before = sound(text).unwrap();
    let after = sound(&printed).unwrap_or_else(|errors| panic!("{}{}", errors[0].message, context()));
    assert!(shape(&before) == shape(&after), "the tree changed{}", context());
    assert_eq!(comments(text, &before), comments(&printed, &after), "{}", context());
    let again = format(&Source::new("story", &printed)).unwrap();
    assert!(again == printed, "a second pass changed it{}--- again\n{again}", context());
    printed
}

/// The words of each comment.
fn comments(text: &str, story: &ast::Story) -> Vec<String> {
    let words = |comment: &ast::Comment| slice(text, comment.span).trim_start_matches('/').split_whitespace().collect();
    let mut comments: Vec<String> = story.comments.iter().map(words).collect();
    comments.sort();
    comments
}

fn runner(cases: u32) -> TestRunner {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })
}

fn round_trips(cases: u32, stories: impl Strategy<Value = String>) {
    let result = runner(cases).run(&stories, |text| {
        round_trip(&text);
        Ok(())
    });
    result.unwrap_or_else(|error| panic!("{error}"));
}

/// Every story and case in the project that parses, with its name.
fn corpus() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut paths, mut stories) = (["stories", "benches", "tests/cases"].map(|name| root.join(name)).to_vec(), vec![]);
    while let Some(path) = paths.pop() {
        let read = || std::fs::read_to_string(&path).unwrap();
        match path.extension().and_then(|extension| extension.to_str()) {
            _ if path.is_dir() => paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path())),
            Some("moi" | "sg") => stories.push((path.display().to_string(), read())),
            Some("cases") => {
                let file = format!("\n{}", read());
                let cases = file.split("\n=== ").skip(1).filter_map(|case| case.split_once('\n'));
                stories.extend(cases.map(|(name, text)| (name.to_owned(), text.to_owned())));
            }
            _ => {}
        }
    }
    stories.retain(|(_, text)| sound(text).is_ok());
    stories.sort();
    assert!(stories.len() > 10);
    stories
}

#[test]
fn every_story_and_case_survives() {
    for (_, text) in corpus() {
        round_trip(&text);
    }
}

#[test]
fn every_story_and_case_survives_with_comments_anywhere() {
    let (mut runner, corpus) = (runner(1), corpus());
    for (_, text) in corpus.iter().cycle().take(corpus.len().max(runner.config().cases as usize)) {
        round_trip(&generate::strew(text, &generate::trivia().new_tree(&mut runner).unwrap().current()));
    }
}

#[test]
fn generated_trees_survive() {
    round_trips(300, generate::story());
}

#[test]
fn generated_trees_survive_with_comments_anywhere() {
    round_trips(
        150,
        (generate::story(), generate::trivia()).prop_map(|(text, trivia)| generate::strew(&text, &trivia)),
    );
}

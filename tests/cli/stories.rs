//! The stories that come with Moirai, and the README's use of them.

use std::fs;
use std::process::Command;

use crate::Ran;

/// Runs the binary at the top of the repository.
fn moirai(arguments: &str) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_moirai"));
    command.current_dir(env!("CARGO_MANIFEST_DIR")).args(arguments.split_whitespace()).output().unwrap().into()
}

#[test]
fn every_story_is_tidy_and_sound_and_completes_every_rule() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/stories")).unwrap() {
        let story = format!("stories/{}", entry.unwrap().file_name().display());
        moirai(&format!("fmt --check {story}")).clean();
        moirai(&format!("check {story}")).clean();
        moirai(&format!("run {story} --years 2000 --quiet --coverage")).says(0, &["Every rule completed"]);
    }
}

#[test]
fn the_skerries_neither_empty_nor_fill() {
    for seed in 1..=5 {
        let history = moirai(&format!("run stories/skerries.moi --seed {seed} --years 1000 --tag census")).clean();
        let counts: Vec<u32> = history.split(' ').filter_map(|word| word.parse().ok()).collect();
        assert!(counts.len() == 20 && counts.iter().all(|count| (15..=40).contains(count)), "{history}");
    }
}

#[test]
fn the_readme_shows_what_its_command_prints() {
    let readme = include_str!("../../README.md");
    let (arguments, rest) = readme.split_once("cargo run --release -- ").unwrap().1.split_once('\n').unwrap();
    let sample = rest.split_once("```text\n").unwrap().1.split_once("```").unwrap().0.trim_end_matches("…\n");
    assert!(sample.lines().count() >= 5 && moirai(arguments).clean().starts_with(sample));
}

#[test]
fn the_manuals_examples_run() {
    let examples = include_str!("../../docs/commands.md").lines().filter(|line| line.contains(" stories/"));
    let outputs: Vec<_> = examples.map(|line| moirai(line.strip_prefix("moirai ").unwrap()).clean()).collect();
    assert!(!outputs.is_empty() && outputs.iter().all(|output| !output.is_empty()));
}
